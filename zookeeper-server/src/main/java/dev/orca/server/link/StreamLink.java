package dev.orca.server.link;

import dev.orca.core.wire.Packet;
import dev.orca.server.engine.Engine;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A TLS socket. It can only block, so it gets a thread for each direction. */
final class StreamLink extends SocketLink {
    /** In each direction, between its thread and the engine's loop. */
    private static final int WAITING_BYTES = 1 << 20;

    private static final int PACKET_OVERHEAD_BYTES = 64;

    private final Handshake connection;
    private final Thread writer;
    private final Queue<Engine.Step> writes = new ConcurrentLinkedQueue<>();
    private final AtomicLong queuedBytes = new AtomicLong();
    private final Semaphore readRoom = new Semaphore(WAITING_BYTES);

    private volatile @Nullable Thread reader;
    private volatile boolean paused;

    StreamLink(Handshake connection, Engine engine) throws IOException {
        super(engine);
        this.connection = connection;
        this.writer = daemon("writer", this::write);
        connection.socket().setSoTimeout(0);
        writer.start();
    }

    @Override
    protected void startReading(Receiver receiver) {
        Thread thread = daemon("reader", () -> read(receiver));
        reader = thread;
        thread.start();
    }

    @Override
    public void send(Packet packet) {
        if (isClosed()) {
            return;
        }
        int weight = weight(packet);
        queuedBytes.addAndGet(weight);
        writes.add(() -> {
            connection.write(packet);
            long before = queuedBytes.getAndAdd(-weight);
            if (before >= WAITING_BYTES && before - weight < WAITING_BYTES) {
                engine.wake();
            }
        });
    }

    @Override
    public void stream(Payload payload, Runnable sent) {
        writes.add(() -> write(payload, connection.output(), sent));
        flush();
    }

    @Override
    public void flush() {
        if (!writes.isEmpty()) {
            LockSupport.unpark(writer);
        }
    }

    @Override
    public boolean hasRoom() {
        return queuedBytes.get() < WAITING_BYTES;
    }

    @Override
    public long queuedBytes() {
        return queuedBytes.get();
    }

    @Override
    public long receivedBytes() {
        return connection.packetBytesRead();
    }

    @Override
    public void pause(boolean pause) {
        boolean resumes = paused && !pause;
        paused = pause;
        if (resumes) {
            LockSupport.unpark(reader);
        }
    }

    @Override
    protected void closeSocket() {
        writes.clear();
        readRoom.release(WAITING_BYTES);
        LockSupport.unpark(writer);
        LockSupport.unpark(reader);
        // Closing a TLS socket waits for a blocked write, and the caller may be the event loop.
        daemon("closer", connection::close).start();
    }

    private void write() {
        try {
            while (!isClosed()) {
                if (writes.isEmpty()) {
                    LockSupport.park(this);
                }
                boolean wrote = false;
                for (Engine.Step next = writes.poll(); next != null; next = writes.poll()) {
                    next.run();
                    wrote = true;
                }
                if (wrote) {
                    connection.flush();
                }
            }
        } catch (IOException | RuntimeException e) {
            close(e.toString());
        }
    }

    private void read(Receiver receiver) {
        try {
            while (!isClosed()) {
                if (paused) {
                    LockSupport.park(this);
                    continue;
                }
                Packet packet = connection.read();
                int room = Math.min(WAITING_BYTES, weight(packet));
                readRoom.acquireUninterruptibly(room);
                engine.post(() -> {
                    readRoom.release(room);
                    deliver(receiver, packet);
                });
            }
        } catch (IOException | RuntimeException e) {
            // Behind the packets that wait for the loop, such as a farewell.
            engine.post(() -> close(e.toString()));
        }
    }

    private static int weight(Packet packet) {
        return PACKET_OVERHEAD_BYTES + packet.dataBytes();
    }

    private Thread daemon(String job, Runnable body) {
        Thread thread =
                new Thread(body, "orca-link-" + job + "-" + connection.socket().getRemoteSocketAddress());
        thread.setDaemon(true);
        return thread;
    }
}
