package dev.orca.faults.workload;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;

/** One ZooKeeper session that knows which server it talks to. The fields change on ZooKeeper's own two threads. */
final class Link implements Origin, AutoCloseable {
    final int session;
    final ZooKeeper zooKeeper;

    private final Scene scene;
    private final boolean roams;
    private final CountDownLatch settled = new CountDownLatch(1);
    private volatile int dialled;
    private volatile int server;
    private volatile int connection;
    private volatile boolean connected;
    private volatile boolean ended;
    private volatile Runnable expiryListener = () -> {};

    /** A link that roams asks for a server again after each broken connection. Any other ends with its first. */
    Link(Scene scene, IntSupplier nextServer, boolean roams, Duration timeout) {
        this.scene = scene;
        this.roams = roams;
        this.session = scene.sessions.incrementAndGet();
        try {
            zooKeeper = Hosts.open(scene, () -> dial(nextServer.getAsInt()), timeout, this::onState);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A refused connection raises no event, but it fails the requests that wait. So one request is the probe. */
    boolean awaitConnection(Duration patience) throws InterruptedException {
        zooKeeper.exists("/", false, (code, path, context, stat) -> settled.countDown(), null);
        return settled.await(patience.toMillis(), TimeUnit.MILLISECONDS) && connected;
    }

    /** Runs when the session is found expired, but not when it is abandoned. */
    void onExpiry(Runnable listener) {
        expiryListener = listener;
    }

    @Override
    public int session() {
        return session;
    }

    @Override
    public int server() {
        return server;
    }

    @Override
    public int connection() {
        return connection;
    }

    boolean connected() {
        return connected;
    }

    boolean ended() {
        return ended;
    }

    /** Closing waits for an answer, so a link with no server is only forgotten, and its session left to expire. */
    @Override
    public void close() {
        ended = true;
        if (!connected) {
            abandon();
            return;
        }
        try {
            zooKeeper.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Fails every request that waits, without a word to the server. */
    void abandon() {
        onExpiry(() -> {});
        zooKeeper.getTestable().injectSessionExpiration();
    }

    /** Runs on the thread that delivers answers, so each answer sees the connection that it came over. */
    private void onState(WatchedEvent event) {
        switch (event.getState()) {
            case SyncConnected -> {
                server = dialled;
                connection = scene.connections.incrementAndGet();
                connected = true;
            }
            case Disconnected -> {
                connected = false;
                ended = ended || !roams;
            }
            default -> {
                if (event.getState() == Watcher.Event.KeeperState.Expired) {
                    expiryListener.run();
                }
                connected = false;
                ended = true;
            }
        }
        settled.countDown();
    }

    private int dial(int next) {
        dialled = next;
        return next;
    }
}
