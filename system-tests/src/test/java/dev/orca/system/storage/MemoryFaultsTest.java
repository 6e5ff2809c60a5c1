package dev.orca.system.storage;

import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bits flip in the memory of real servers. A client may lose its connection, and never gets another answer. */
class MemoryFaultsTest {
    private static final int FLIPS = Integer.getInteger("orca.flips", 12);
    private static final int ZNODES = 60;
    private static final String TOP = "/data";

    private final Random random = new Random(1);
    private final Map<Server, BitFlipper> flippers = new HashMap<>();

    @TempDir
    Path folder;

    @Test
    void noFlippedBitReachesAClientAndEachServerHeals() throws Exception {
        try (Ensemble ensemble = start(Flavor.orca(Mode.LINEARIZABLE), 3)) {
            Map<String, String> written = fill(ensemble.awaitLeader());

            for (int flip = 0; flip < FLIPS; flip++) {
                Server victim = ensemble.servers().get(flip % 3);
                ensemble.awaitServing();
                flippers.get(victim).flip(random.nextLong());
                assertThat(readOnceServed(victim)).as("after flip %d", flip).isEqualTo(written);
            }

            long repairs = 0;
            for (Server server : ensemble.servers()) {
                assertThat(readOnceServed(server)).isEqualTo(written);
                repairs += server.metric("zk_orca_repairs");
            }
            System.out.println(FLIPS + " flips led to " + repairs + " repairs");
            assertThat(repairs).isPositive();
        }
    }

    @Test
    void aStandaloneServerLoadsItsTreeAgainToo() throws Exception {
        try (Ensemble ensemble = start(Flavor.orca(Mode.LINEARIZABLE), 1)) {
            Server server = ensemble.server(1);
            Map<String, String> written = fill(server);

            for (Optional<?> read = Optional.of(written); read.isPresent(); read = tryToRead(server)) {
                assertThat(read.get()).isEqualTo(written);
                flippers.get(server).flip(random.nextLong());
            }

            assertThat(readOnceServed(server)).isEqualTo(written);
            assertThat(server.metric("zk_orca_repairs")).isPositive();
        }
    }

    @Test
    void aServerWithoutAQuorumHealsAndGoesOnReading() throws Exception {
        try (Ensemble ensemble = start(Flavor.orca(Mode.STOCK), 3)) {
            Server server = ensemble.awaitLeader();
            Map<String, String> written = fill(server);
            ensemble.stop(ensemble.followers());

            await().atMost(Ledger.PATIENCE).until(() -> server.role() == Role.READ_ONLY);
            for (Optional<?> read = Optional.of(written); read.isPresent(); read = tryToRead(server)) {
                assertThat(read.get()).isEqualTo(written);
                flippers.get(server).flip(random.nextLong());
            }

            assertThat(readOnceServed(server)).isEqualTo(written);
            assertThat(server.log()).contains("damaged in memory");
        }
    }

    /** Or the flips could be too gentle to show anything. */
    @Test
    void zooKeeperServesThem() throws Exception {
        try (Ensemble ensemble = start(Flavor.ZOOKEEPER, 1)) {
            Server server = ensemble.server(1);
            // A flip in a cached reply can be too much for the client to parse.
            server.setConfig("maxResponseCacheSize", 0)
                    .setConfig("maxGetChildrenResponseCacheSize", 0)
                    .restart();
            Map<String, String> written = fill(server);

            for (int flip = 0; flip < 20; flip++) {
                flippers.get(server).flip(random.nextLong());
            }

            assertThat(readOnceServed(server)).isNotEqualTo(written);
        }
    }

    private Ensemble start(Flavor flavor, int voters) throws IOException {
        Ensemble ensemble = Ensemble.builder()
                .flavor(flavor)
                .voters(voters)
                .config("standaloneEnabled", true)
                .config("localSessionsEnabled", true)
                .jvmOptions("-Dreadonlymode.enabled=true")
                .timeout(Ledger.PATIENCE)
                .build();
        for (Server server : ensemble.servers()) {
            flippers.put(server, new BitFlipper(server, folder));
        }
        ensemble.start();
        return ensemble;
    }

    /** Small and large values, and several ACLs. */
    private Map<String, String> fill(Server server) throws Exception {
        try (Ledger.Session session = new Ledger.Session(server)) {
            session.client().create(TOP, null, ZooDefs.Ids.OPEN_ACL_UNSAFE, PERSISTENT);
            for (int i = 0; i < ZNODES; i++) {
                byte[] value = new byte[1 + random.nextInt(i % 3 == 0 ? 2000 : 100)];
                random.nextBytes(value);
                List<ACL> acl = new ArrayList<>(ZooDefs.Ids.OPEN_ACL_UNSAFE);
                acl.add(new ACL(ZooDefs.Perms.READ, new Id("ip", "127.0.0." + i % 5)));
                session.client().create(TOP + "/node-" + i, value, acl, PERSISTENT);
            }
        }
        return readOnceServed(server);
    }

    private static Map<String, String> readOnceServed(Server server) {
        await().atMost(Ledger.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> server.role().isServing() || server.role() == Role.READ_ONLY);
        return await().atMost(Ledger.PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> tryToRead(server), Optional::isPresent)
                .orElseThrow();
    }

    /** Any error but a lost connection fails the test. */
    private static Optional<Map<String, String>> tryToRead(Server server) throws Exception {
        ZooKeeper client = new ZooKeeper(server.address(), 4000, event -> {}, true);
        try {
            Map<String, String> found = new TreeMap<>();
            Stat stat = new Stat();
            found.put(TOP, new TreeSet<>(client.getChildren(TOP, false, stat)) + " " + stat);
            for (int i = 0; i < ZNODES; i++) {
                String path = TOP + "/node-" + i;
                String value = Arrays.toString(client.getData(path, false, stat));
                found.put(path, value + " " + stat + " " + client.getACL(path, null));
            }
            return Optional.of(found);
        } catch (KeeperException.ConnectionLossException e) {
            return Optional.empty();
        } finally {
            // A close can take a second or two, which a thousand flips cannot afford.
            Thread closer = new Thread(new Ledger.Session(client)::close);
            closer.setDaemon(true);
            closer.start();
        }
    }
}
