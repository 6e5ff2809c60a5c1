package dev.orca.bench.query;

import dev.orca.bench.load.Loader;
import dev.orca.bench.store.ZooKeeperStore;
import dev.orca.bench.system.Clients;
import dev.orca.bench.system.Wait;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.JvmPreset;
import dev.orca.ensemble.Server;
import dev.orca.query.Declaration;
import dev.orca.query.Indexes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/** Three servers, with what they hold. Owned by the thread that measures. */
final class Servers implements AutoCloseable {
    static final int FSYNC_MS = 2;

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String INDEX = Indexes.PATH + "/bench";

    private final Ensemble ensemble;
    private final ZooKeeper owner;

    private Servers(Ensemble ensemble) {
        this.ensemble = ensemble;
        this.owner = ensemble.awaitLeader().connect();
    }

    static Servers start(Flavor flavor, List<String> jvmOptions) {
        Ensemble ensemble = Ensemble.builder()
                .voters(3)
                .flavor(flavor)
                .timeout(PATIENCE)
                .fsyncDelay(Duration.ofMillis(FSYNC_MS))
                .jvm(JvmPreset.PLAIN)
                .jvmOptions("-Xms1g", "-Xmx1g")
                .jvmOptions(jvmOptions.toArray(String[]::new))
                .start();
        try {
            flavor.mode().ifPresent(ensemble::awaitMode);
            return new Servers(ensemble);
        } catch (RuntimeException e) {
            ensemble.close();
            throw e;
        }
    }

    Ensemble ensemble() {
        return ensemble;
    }

    static ZooKeeperStore connect(Server server, String parent) throws IOException, InterruptedException {
        return ZooKeeperStore.connect(server.address(), parent, PATIENCE);
    }

    /** They take turns over the servers. */
    Clients clients(String parent, int count) throws IOException, InterruptedException {
        List<Server> live = ensemble.running();
        return Clients.open(index -> connect(live.get(index % live.size()), parent), count, 0);
    }

    void load(String parent, int children, IntFunction<byte[]> values)
            throws IOException, InterruptedException, KeeperException {
        create(parent, new byte[0]);
        try (Clients loaders = clients(parent, ensemble.running().size())) {
            Loader.insertAll(children, Jobs::name, values, loaders.active());
        }
    }

    /** Returns once these servers, and no others, have an index of the jobs' states. */
    void keepIndexOn(List<Server> keepers) throws IOException, InterruptedException, KeeperException {
        if (owner.exists(INDEX, false) != null) {
            owner.delete(INDEX, -1);
            awaitIndexOn(List.of());
        }
        if (!keepers.isEmpty()) {
            for (int end = INDEX.indexOf('/', 1); end > 0; end = INDEX.indexOf('/', end + 1)) {
                if (owner.exists(INDEX.substring(0, end), false) == null) {
                    create(INDEX.substring(0, end), new byte[0]);
                }
            }
            Set<Long> ids = keepers.stream().map(server -> (long) server.id()).collect(Collectors.toSet());
            create(INDEX, new Declaration(Jobs.PARENT, Jobs.FIELD, ids).toJson());
            awaitIndexOn(keepers);
        }
    }

    private void awaitIndexOn(List<Server> keepers) throws IOException, InterruptedException {
        for (Server server : ensemble.running()) {
            long wanted = keepers.contains(server) ? 1 : 0;
            Wait.until(
                    server + " to have " + wanted + " indexes ready",
                    PATIENCE,
                    () -> server.metric("zk_orca_indexes_ready") == wanted);
        }
    }

    private void create(String path, byte[] value) throws InterruptedException, KeeperException {
        owner.create(path, value, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    @Override
    public void close() {
        try {
            owner.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            ensemble.close();
        }
    }
}
