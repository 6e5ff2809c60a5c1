package dev.orca.cli;

import static org.awaitility.Awaitility.await;

import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** Writes to one znode as fast as it is answered, across reconnects. */
final class Writer implements AutoCloseable {
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final ZooKeeper client;
    private final Thread thread = new Thread(this::write);
    private volatile boolean closed;

    Writer(ZooKeeper client) throws Exception {
        this.client = client;
        client.create("/busy", null, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        thread.start();
    }

    private void write() {
        while (!closed) {
            try {
                acknowledged.set(client.setData("/busy", new byte[100], -1).getVersion());
                Thread.sleep(2);
            } catch (KeeperException.ConnectionLossException e) {
                continue;
            } catch (KeeperException | InterruptedException e) {
                return;
            }
        }
    }

    long session() {
        return client.getSessionId();
    }

    /** It still gets answers, and that server has all that it was told. */
    void assertKeptOn(Server server) throws Exception {
        int before = acknowledged.get();
        await().atMost(Duration.ofMinutes(1)).until(() -> acknowledged.get() > before);
        try (ZooKeeper reader = server.connect()) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> reader.exists("/busy", false).getVersion() > before);
        }
    }

    @Override
    public void close() throws InterruptedException {
        closed = true;
        client.close();
        thread.join();
    }
}
