package dev.orca.faults.workload;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.HostProvider;
import org.apache.zookeeper.client.ZKClientConfig;

/** One ZooKeeper session that knows which server it talks to. The fields change on ZooKeeper's own two threads. */
final class Link implements AutoCloseable {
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

    /** A link that roams asks for a server again after each broken connection. Any other ends with its first. */
    Link(Scene scene, IntSupplier nextServer, boolean roams, Duration timeout) {
        this.scene = scene;
        this.roams = roams;
        this.session = scene.sessions.incrementAndGet();
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT, Long.toString(scene.patience.toMillis()));
        try {
            zooKeeper = new ZooKeeper(
                    "localhost", (int) timeout.toMillis(), this::onState, false, hosts(nextServer), config);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A refused connection raises no event, but it fails the requests that wait. So one request is the probe. */
    boolean awaitConnection(Duration patience) throws InterruptedException {
        zooKeeper.exists("/", false, (code, path, context, stat) -> settled.countDown(), null);
        return settled.await(patience.toMillis(), TimeUnit.MILLISECONDS) && connected;
    }

    int server() {
        return server;
    }

    int connection() {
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
                connected = false;
                ended = true;
            }
        }
        settled.countDown();
    }

    private HostProvider hosts(IntSupplier nextServer) {
        return new HostProvider() {
            @Override
            public int size() {
                return 1;
            }

            @Override
            public InetSocketAddress next(long spinDelay) {
                dialled = nextServer.getAsInt();
                return scene.servers.address(dialled);
            }

            @Override
            public void onConnected() {}

            @Override
            public boolean updateServerList(Collection<InetSocketAddress> addresses, InetSocketAddress current) {
                return false;
            }
        };
    }
}
