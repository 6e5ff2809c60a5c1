package dev.orca.agent;

import java.io.FileDescriptor;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.concurrent.locks.LockSupport;

/** What a server calls in place of the JDK's methods that write and force files. */
public final class DiskHooks {
    /** How soon a call that is under way notices a shorter delay, or a thaw. */
    private static final long RECHECK_NANOS = 20_000_000;

    /** The exit code that a shell reports after SIGKILL. */
    private static final int KILLED = 137;

    private DiskHooks() {}

    public static void force(FileChannel channel, boolean metadata) throws IOException {
        awaitThaw(channel);
        DurableImage image = FaultAgent.image();
        if (image == null) {
            awaitDisk();
            channel.force(metadata);
        } else if (channel.isOpen()) {
            image.force(OpenFiles.identify(channel), DiskHooks::awaitDisk);
        } else {
            throw new ClosedChannelException();
        }
    }

    public static void sync(FileDescriptor descriptor) throws SyncFailedException {
        awaitThaw(descriptor);
        DurableImage image = FaultAgent.image();
        try {
            if (image == null) {
                awaitDisk();
                descriptor.sync();
            } else {
                image.force(OpenFiles.identify(descriptor), DiskHooks::awaitDisk);
            }
        } catch (IOException e) {
            SyncFailedException failure = new SyncFailedException(e.getMessage());
            failure.initCause(e);
            throw failure;
        }
    }

    public static int write(FileChannel channel, ByteBuffer source) throws IOException {
        beforeWrite(channel);
        return channel.write(source);
    }

    public static int write(FileChannel channel, ByteBuffer source, long position) throws IOException {
        beforeWrite(channel);
        return channel.write(source, position);
    }

    public static long write(FileChannel channel, ByteBuffer[] sources) throws IOException {
        beforeWrite(channel);
        return channel.write(sources);
    }

    public static long write(FileChannel channel, ByteBuffer[] sources, int offset, int length) throws IOException {
        beforeWrite(channel);
        return channel.write(sources, offset, length);
    }

    static void beforeWrite(FileDescriptor descriptor) throws IOException {
        awaitThaw(descriptor);
        requireSpace();
    }

    private static void beforeWrite(FileChannel channel) throws IOException {
        awaitThaw(channel);
        requireSpace();
    }

    private static void awaitThaw(FileChannel channel) {
        if (FaultAgent.control().frozen()) {
            awaitThaw(OpenFiles.descriptor(channel));
        }
    }

    /** Like the system call, this cannot be interrupted. The run folder is another volume. */
    private static void awaitThaw(FileDescriptor descriptor) {
        ControlFile control = FaultAgent.control();
        if (!control.frozen() || OpenFiles.isOutside(FaultAgent.disk(), descriptor)) {
            return;
        }
        boolean interrupted = false;
        while (control.frozen()) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(RECHECK_NANOS);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void requireSpace() throws IOException {
        if (FaultAgent.control().writesFail()) {
            throw new IOException("No space left on device");
        }
    }

    /** Like the system call, this cannot be interrupted. */
    private static void awaitDisk() throws IOException {
        ControlFile control = FaultAgent.control();
        if (control.isLastForce()) {
            Runtime.getRuntime().halt(KILLED);
        }
        long startNanos = System.nanoTime();
        boolean interrupted = false;
        long leftNanos = control.forceDelayNanos();
        while (leftNanos > 0) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(Math.min(leftNanos, RECHECK_NANOS));
            leftNanos = control.forceDelayNanos() - (System.nanoTime() - startNanos);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (control.forcesFail()) {
            throw new IOException("Input/output error");
        }
    }
}
