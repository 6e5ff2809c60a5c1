package dev.orca.compat;

import static dev.orca.compat.Rig.eventually;

import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.apache.zookeeper.client.ZKClientConfig;

/** Opens sessions that outlast a test, and drops them all at its end. */
final class Sessions implements AutoCloseable {
    private static final int TIMEOUT_MS = (int) Duration.ofMinutes(2).toMillis();

    private final List<ZooKeeper> opened = new ArrayList<>();

    ZooKeeperAdmin on(Server server) throws IOException {
        return on(server.address());
    }

    ZooKeeperAdmin on(String addresses) throws IOException {
        return on(addresses, new ZKClientConfig(), false);
    }

    ZooKeeperAdmin on(String addresses, ZKClientConfig config, boolean canBeReadOnly) throws IOException {
        // A reply that never comes then fails the test instead of hanging it.
        config.setProperty(ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT, Long.toString(Rig.LIMIT.toMillis()));
        ZooKeeperAdmin session = new ZooKeeperAdmin(addresses, TIMEOUT_MS, event -> {}, canBeReadOnly, config);
        opened.add(session);
        eventually()
                .alias("a session with " + addresses)
                .until(() -> session.getState().isConnected());
        return session;
    }

    /** In the background, since closing waits for a server that may be gone. */
    @Override
    public void close() {
        for (ZooKeeper session : opened) {
            Thread closer = new Thread(() -> {
                try {
                    session.close();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            });
            closer.setDaemon(true);
            closer.start();
        }
        opened.clear();
    }
}
