package dev.orca.server.link;

import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import org.apache.zookeeper.server.quorum.QuorumPacket;

/** A TLS socket. It can only block, so it gets a thread for each direction. */
final class StreamLink extends Link {
    private final Handshake connection;
    private final Thread writer;
    private final Thread reader;
    private volatile Receiver receiver = packet -> {};
    private volatile boolean paused;

    StreamLink(Handshake connection) {
        this.connection = connection;
        this.writer = daemon("writer", this::write);
        this.reader = daemon("reader", this::read);
    }

    @Override
    public void start(Receiver target) throws IOException {
        receiver = target;
        connection.socket().setSoTimeout(0);
        writer.start();
        reader.start();
    }

    @Override
    public void flush() {
        if (hasQueued()) {
            LockSupport.unpark(writer);
        }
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
        LockSupport.unpark(writer);
        LockSupport.unpark(reader);
        // Closing a TLS socket waits for a blocked write, and the caller may be the event loop.
        daemon("closer", connection::close).start();
    }

    private void write() {
        try {
            while (!isClosed()) {
                for (QuorumPacket packet = nextQueued(); packet != null; packet = nextQueued()) {
                    connection.write(packet);
                }
                connection.flush();
                LockSupport.park(this);
            }
        } catch (IOException | RuntimeException e) {
            close(e.toString());
        }
    }

    private void read() {
        try {
            while (!isClosed()) {
                if (paused) {
                    LockSupport.park(this);
                } else {
                    deliver(receiver, connection.read());
                }
            }
        } catch (IOException | RuntimeException e) {
            close(e.toString());
        }
    }

    private Thread daemon(String job, Runnable body) {
        Thread thread =
                new Thread(body, "orca-link-" + job + "-" + connection.socket().getRemoteSocketAddress());
        thread.setDaemon(true);
        return thread;
    }
}
