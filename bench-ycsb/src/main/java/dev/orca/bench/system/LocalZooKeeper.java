package dev.orca.bench.system;

import dev.orca.bench.load.Dataset;
import dev.orca.bench.result.Setup;
import dev.orca.bench.store.DistantStore;
import dev.orca.bench.store.Store;
import dev.orca.bench.store.ZooKeeperStore;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.JvmPreset;
import dev.orca.ensemble.Server;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.zookeeper.server.PurgeTxnLog;

/** Orca's or upstream's servers on this machine, alike in all but the jar and the mode. */
public final class LocalZooKeeper implements Cluster {
    private static final Duration CONNECT_PATIENCE = Duration.ofMinutes(1);
    private static final Duration SERVER_PATIENCE = Duration.ofMinutes(5);
    private static final int SITES = 3;
    private static final int SNAPSHOTS_KEPT = 3;

    private final Ensemble ensemble;
    private final Flavor flavor;
    private final Dataset dataset;
    private final Duration betweenSites;

    /** The first leader, then the rest. A server's site follows from its place here, so all systems lie alike. */
    private final List<Server> layout = new ArrayList<>();

    private LocalZooKeeper(Ensemble ensemble, Flavor flavor, Dataset dataset, Duration betweenSites) {
        this.ensemble = ensemble;
        this.flavor = flavor;
        this.dataset = dataset;
        this.betweenSites = betweenSites;
    }

    static LocalZooKeeper start(Flavor flavor, Setup.Servers servers, Dataset dataset, Path folder) throws IOException {
        EnsembleBuilder builder = Ensemble.builder()
                .voters(servers.count())
                .flavor(flavor)
                .folder(folder)
                .timeout(SERVER_PATIENCE)
                .fsyncDelay(Duration.ofMillis(servers.fsyncDelayMs()))
                .jvm(JvmPreset.PLAIN)
                .jvmOptions(servers.jvmOptions().toArray(String[]::new));
        for (String line : servers.zooCfg()) {
            String[] keyAndValue = line.split("=", 2);
            builder.config(keyAndValue[0].strip(), keyAndValue[1].strip());
        }
        Duration oneWay = Duration.ofMillis(servers.siteRoundTripMs()).dividedBy(2);
        if (!oneWay.isZero()) {
            builder.allow(Fault.NETWORK);
        }
        LocalZooKeeper cluster = new LocalZooKeeper(builder.start(), flavor, dataset, oneWay);
        try {
            cluster.arrange(servers.down());
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    private void arrange(int down) {
        // Orca acknowledges early only once it has seen every voter, so the servers that are to be down start too.
        awaitReady();
        layout.add(ensemble.awaitLeader());
        ensemble.servers().stream().filter(server -> !layout.contains(server)).forEach(layout::add);
        for (Server from : layout) {
            for (Server to : layout) {
                if (distant(from, to)) {
                    ensemble.network().setDelay(from, to, betweenSites);
                }
            }
        }
        if (down > 0) {
            ensemble.stop(layout.subList(layout.size() - down, layout.size()));
            awaitReady();
        }
    }

    public Ensemble ensemble() {
        return ensemble;
    }

    /** Waits until the live servers serve, in the mode that was asked for. */
    public void awaitReady() {
        flavor.mode().ifPresentOrElse(ensemble::awaitMode, ensemble::awaitServing);
    }

    @Override
    public Dataset dataset() {
        return dataset;
    }

    @Override
    public Store connect(int index, boolean toLeader) throws IOException, InterruptedException {
        List<Server> live = layout.stream().filter(Server::isRunning).toList();
        return connectBeside(live.get(index % live.size()), toLeader);
    }

    /** Connects a client that sits at this server's site. */
    public Store connectBeside(Server home, boolean toLeader) throws IOException, InterruptedException {
        Server target = toLeader ? ensemble.awaitLeader() : home;
        Store store = ZooKeeperStore.connect(target.address(), "", CONNECT_PATIENCE);
        return distant(home, target) ? new DistantStore(store, betweenSites) : store;
    }

    @Override
    public List<Long> pids() {
        return ensemble.running().stream().map(Server::pid).toList();
    }

    @Override
    public String description() {
        return "processes "
                + layout.stream().filter(Server::isRunning).map(Server::pid).toList() + ", leader first, in "
                + ensemble.folder();
    }

    @Override
    public Optional<ReadCounts> readCounts() {
        if (!flavor.isOrca()) {
            return Optional.empty();
        }
        long reads = 0;
        long held = 0;
        for (Server server : ensemble.running()) {
            Map<String, String> mntr = server.mntr();
            if (!mntr.containsKey("zk_orca_reads") || !mntr.containsKey("zk_orca_reads_held")) {
                return Optional.empty();
            }
            reads += Long.parseLong(mntr.get("zk_orca_reads"));
            held += Long.parseLong(mntr.get("zk_orca_reads_held"));
        }
        return Optional.of(new ReadCounts(reads, held));
    }

    @Override
    public void checkAlive() throws IOException {
        for (Server server : ensemble.servers()) {
            Optional<String> failure = server.failure();
            if (failure.isPresent()) {
                throw new IOException(failure.get());
            }
        }
    }

    @Override
    public void settleDisk() throws IOException {
        for (Server server : ensemble.servers()) {
            Folders.force(server.dataDir());
        }
    }

    /** ZooKeeper's own purge runs hourly at most, by when a soak has filled the disk. */
    public void purgeLogs() throws IOException {
        // It names each file on standard output, where the tables go.
        PrintStream out = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
        try {
            for (Server server : ensemble.running()) {
                File data = server.dataDir().toFile();
                PurgeTxnLog.purge(data, data, SNAPSHOTS_KEPT);
            }
        } finally {
            System.setOut(out);
        }
    }

    /** Stops the servers cleanly, so that profilers can write their files, and keeps all but their data. */
    @Override
    public void close() throws IOException {
        try {
            ensemble.close();
        } finally {
            for (Server server : ensemble.servers()) {
                Folders.delete(server.dataDir());
            }
        }
    }

    private boolean distant(Server one, Server other) {
        return !betweenSites.isZero() && layout.indexOf(one) % SITES != layout.indexOf(other) % SITES;
    }
}
