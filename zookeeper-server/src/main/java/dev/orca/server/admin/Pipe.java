package dev.orca.server.admin;

import dev.orca.server.engine.Clock;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries a backup between a connection and a thread that reads or writes it as a stream. It holds a few parts, and breaks
 * when the operator has gone, so that nothing stays pinned for one.
 */
final class Pipe {
    private static final int PARTS = 8;
    private static final long PATIENCE_SECONDS = 60;
    private static final long POLL_MILLIS = 50;
    private static final byte[] END = {};

    private final BlockingQueue<byte[]> parts = new ArrayBlockingQueue<>(PARTS);
    private final BooleanSupplier operatorGone;
    private volatile @Nullable String broken;

    private interface Attempt<T> {
        @Nullable
        T make() throws InterruptedException;
    }

    Pipe(BooleanSupplier operatorGone) {
        this.operatorGone = operatorGone;
    }

    void put(byte[] part) throws IOException {
        if (part.length > 0) {
            offer(part);
        }
    }

    void end() throws IOException {
        offer(END);
    }

    private void offer(byte[] part) throws IOException {
        await(() -> parts.offer(part, POLL_MILLIS, TimeUnit.MILLISECONDS) ? part : null);
    }

    /** Empty at the end. */
    byte[] take() throws IOException {
        return await(() -> parts.poll(POLL_MILLIS, TimeUnit.MILLISECONDS));
    }

    /** Both ends then fail, for the first reason given. */
    void breakOff(String reason) {
        if (broken == null) {
            broken = reason;
        }
    }

    private <T> T await(Attempt<T> attempt) throws IOException {
        long deadline = Clock.now() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        try {
            while (broken == null) {
                T result = attempt.make();
                if (result != null) {
                    return result;
                }
                if (operatorGone.getAsBoolean() || Clock.now() - deadline > 0) {
                    breakOff("the transfer has stopped");
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            breakOff("the server is stopping");
        }
        throw new Refusal(String.valueOf(broken));
    }

    /** Give it a buffer. Closing it does not {@link #end} the pipe. */
    OutputStream sink() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                put(new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int at = offset; at < offset + length; at += OperatorMessage.PART_BYTES) {
                    put(Arrays.copyOfRange(bytes, at, Math.min(offset + length, at + OperatorMessage.PART_BYTES)));
                }
            }
        };
    }

    InputStream source() {
        return new InputStream() {
            private ByteBuffer part = ByteBuffer.allocate(0);
            private boolean ended;

            @Override
            public int read() throws IOException {
                return hasMore() ? Byte.toUnsignedInt(part.get()) : -1;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (length > 0 && !hasMore()) {
                    return -1;
                }
                int taken = Math.min(length, part.remaining());
                part.get(bytes, offset, taken);
                return taken;
            }

            private boolean hasMore() throws IOException {
                if (!part.hasRemaining() && !ended) {
                    part = ByteBuffer.wrap(take());
                    ended = !part.hasRemaining();
                }
                return !ended;
            }
        };
    }
}
