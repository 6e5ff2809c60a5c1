package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** Writes to an ensemble, remembers what was acknowledged, and checks that a server holds all of it. */
final class Ledger {
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Ensemble ensemble;
    private final Map<String, String> acknowledged = new TreeMap<>();

    Ledger(Ensemble ensemble) {
        this.ensemble = ensemble;
    }

    /** Returns the zxids of the writes, once every running server has applied them. */
    List<Long> write(int count) throws KeeperException, InterruptedException {
        return write(ensemble.awaitLeader(), count);
    }

    List<Long> write(Server through, int count) throws KeeperException, InterruptedException {
        List<Long> zxids = new ArrayList<>();
        try (Session session = new Session(through)) {
            for (int i = 0; i < count; i++) {
                String name = "n" + acknowledged.size();
                String value = "value of " + name;
                Stat stat = new Stat();
                byte[] data = value.getBytes(StandardCharsets.UTF_8);
                session.client().create("/" + name, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT, stat);
                acknowledged.put(name, value);
                zxids.add(stat.getCzxid());
            }
        }
        assertHeldByRunning();
        return zxids;
    }

    Set<String> names() {
        return Set.copyOf(acknowledged.keySet());
    }

    void assertHeldByAll() throws KeeperException, InterruptedException {
        ensemble.awaitServing();
        assertHeldByRunning();
    }

    private void assertHeldByRunning() throws KeeperException, InterruptedException {
        for (Server server : ensemble.running()) {
            if (!server.isWitness()) {
                assertHeldBy(server);
            }
        }
    }

    private void assertHeldBy(Server server) throws KeeperException, InterruptedException {
        assertThat(read(server)).as("the tree of %s", server).isEqualTo(acknowledged);
    }

    static Map<String, String> read(Server server) throws KeeperException, InterruptedException {
        Map<String, String> found = new TreeMap<>();
        try (Session session = new Session(server)) {
            session.client().sync("/");
            for (String name : session.client().getChildren("/", false)) {
                if (name.startsWith("n")) {
                    byte[] data = session.client().getData("/" + name, false, null);
                    found.put(name, new String(data, StandardCharsets.UTF_8));
                }
            }
        }
        return found;
    }

    static String awaitWaiting(Server server, String reason) {
        return await().atMost(PATIENCE)
                .until(() -> server.mntr().getOrDefault("zk_orca_waiting", ""), text -> text.contains(reason));
    }

    /** Fails at once if the server serves instead. */
    static String awaitRefusal(Server server) {
        Map<String, String> vitals = await().atMost(Ledger.PATIENCE)
                .until(server::mntr, found -> found.containsKey("zk_orca_waiting") || serves(server));
        assertThat(serves(server)).as("%s serves", server).isFalse();
        return vitals.getOrDefault("zk_orca_waiting", "");
    }

    private static boolean serves(Server server) {
        return List.of(Role.LEADER, Role.FOLLOWER).contains(server.role());
    }

    static void awaitElection(Server server) {
        await().atMost(PATIENCE).until(() -> server.log().contains("New election"));
    }

    /** A client whose close does not throw a checked exception. */
    record Session(ZooKeeper client) implements AutoCloseable {
        Session(Server server) {
            this(server.connect());
        }

        @Override
        public void close() {
            try {
                client.close();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
