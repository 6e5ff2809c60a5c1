package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each site loses power in turn, while clients write. */
class SiteLossTest {
    private static final int WRITERS = 3;
    private static final int WRITES_PER_STAGE = 100;

    /** Acknowledged and then read, which every mode but the baselines promises to keep. */
    private final Set<String> promised = ConcurrentHashMap.newKeySet();

    private final AtomicInteger names = new AtomicInteger();
    private volatile boolean stopped;

    @ParameterizedTest
    @CsvSource({"1, linearizable", "1, cad", "2, linearizable", "2, cad"})
    void noPromisedWriteIsLost(int perSite, String mode) throws Exception {
        try (Cluster cluster = new Cluster(
                "site-loss-" + perSite,
                Flavor.named(mode),
                builder -> builder.voters(2 * perSite).witnesses(1))) {
            Ensemble ensemble = cluster.ensemble;
            List<Server> east = ensemble.dataVoters().subList(0, perSite);
            List<Server> west = ensemble.dataVoters().subList(perSite, 2 * perSite);
            for (int i = 0; i < WRITERS; i++) {
                ZooKeeper client = ensemble.connect(Duration.ofSeconds(30), event -> {});
                new Thread(() -> write(client), "writer-" + i).start();
            }
            awaitWrites();

            for (List<Server> site : List.of(west, east, ensemble.witnesses())) {
                ensemble.powerCut(site);
                awaitWrites();
                cluster.heal();
                awaitWrites();
            }

            if (perSite > 1 && mode.equals("linearizable")) {
                // Two that lose power in fast mode return as recovering, and rightly wait for a second intact server.
                ensemble.kill(west);
            } else {
                ensemble.powerCut(west);
            }
            awaitWrites();
            ensemble.powerCut(east);
            ensemble.launch(west);
            awaitWrites();

            assertThat(west).anyMatch(server -> server.log().contains("records from witness"));
            assertHeldBy(cluster, west);
            cluster.heal();
            assertHeldBy(cluster, ensemble.dataVoters());
        } finally {
            stopped = true;
        }
    }

    private void write(ZooKeeper handle) {
        Client client = new Client(handle);
        while (!stopped && handle.getState().isAlive()) {
            String name = "w" + names.incrementAndGet();
            try {
                handle.create("/" + name, null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
                if (handle.exists("/" + name, false) != null) {
                    promised.add(name);
                }
            } catch (KeeperException e) {
                // Nothing was promised.
            } catch (InterruptedException e) {
                break;
            }
        }
        client.abandon();
    }

    private void awaitWrites() {
        int goal = promised.size() + WRITES_PER_STAGE;
        eventually().alias("more writes").until(() -> promised.size() >= goal);
    }

    private void assertHeldBy(Cluster cluster, List<Server> servers) {
        for (Server server : servers) {
            Set<String> missing = new TreeSet<>(promised);
            missing.removeAll(
                    Set.of(cluster.newClient(server).children("/").ok().split(",")));
            assertThat(missing).as("writes that %s lacks", server).isEmpty();
        }
    }
}
