package dev.orca.faults.workload;

import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.retry.RetryForever;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/**
 * One Curator client, until its session is lost. It starts on a follower, and mostly moves to the leader, which can
 * answer soonest. Safe for any thread.
 */
final class CuratorLink implements Origin, AutoCloseable {
    /** Outlasts the outages, since every sequence would wait this long for the locks of a client that gave up. */
    private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(30);

    private static final int RETRY_MILLIS = 50;

    final CuratorFramework curator;

    private final Scene scene;
    private final int session;
    private final AtomicInteger dials = new AtomicInteger();
    private volatile @Nullable ZooKeeper handle;
    private volatile int server;
    private volatile int connection;
    private volatile boolean ended;

    CuratorLink(Scene scene) {
        this.scene = scene;
        session = scene.sessions.incrementAndGet();
        curator = CuratorFrameworkFactory.builder()
                .connectString("localhost")
                .ensembleTracker(false)
                .sessionTimeoutMs((int) SESSION_TIMEOUT.toMillis())
                .connectionTimeoutMs((int) SESSION_TIMEOUT.toMillis())
                .retryPolicy(new RetryForever(RETRY_MILLIS))
                .zookeeperFactory((hosts, timeout, watcher, readOnly) -> open(watcher))
                .build();
        curator.getConnectionStateListenable().addListener((unused, state) -> {
            if (state == ConnectionState.LOST) {
                giveUp("its session is lost");
            }
        });
        curator.start();
    }

    /** Curator repeats a request only over a new connection, so one was sent once if this has not changed. */
    int dials() {
        return dials.get();
    }

    /** For requests that must not be repeated. */
    ZooKeeper zooKeeper() {
        return Objects.requireNonNull(handle);
    }

    boolean connected() {
        return curator.getZookeeperClient().isConnected();
    }

    /** Breaks the connection as a network would. The client notices at its next request. */
    void cut() {
        try {
            zooKeeper().getTestable().closeSocket();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        zooKeeper().exists("/", false, (code, path, context, stat) -> {}, null);
    }

    /** The history gets the cause, unless the client has already ended. */
    void giveUp(String cause) {
        if (!ended) {
            ended = true;
            Call call = new Call(scene, this, Kind.EXPIRY, "");
            call.detail = cause;
            call.end(Outcome.UNKNOWN);
        }
    }

    boolean ended() {
        return ended;
    }

    @Override
    public int session() {
        return session;
    }

    @Override
    public int connection() {
        return connection;
    }

    @Override
    public int server() {
        return server;
    }

    @Override
    public void close() {
        ended = true;
        curator.close();
    }

    private ZooKeeper open(Watcher watcher) throws IOException {
        ZooKeeper opened = Hosts.open(scene, this::dial, SESSION_TIMEOUT, watcher);
        handle = opened;
        return opened;
    }

    private int dial() {
        int leader = scene.servers.leader();
        boolean toFollower =
                dials.getAndIncrement() == 0 || ThreadLocalRandom.current().nextInt(4) == 0;
        int next = toFollower || leader == 0 ? scene.servers.anyServing(leader) : leader;
        connection = scene.connections.incrementAndGet();
        server = next;
        return next;
    }
}
