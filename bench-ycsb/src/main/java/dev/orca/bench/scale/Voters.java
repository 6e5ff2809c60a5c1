package dev.orca.bench.scale;

import dev.orca.bench.emulator.Crowd;
import dev.orca.bench.emulator.Register;
import dev.orca.bench.emulator.Venue;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.JvmPreset;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/** A lineup's running servers, whose configuration also names every emulated observer. Owned by the thread that measures. */
final class Voters implements AutoCloseable {
    static final int COUNT = 3;

    /** That of ZooKeeper's sample configuration, as are the two limits. */
    static final Duration USUAL_TICK = Duration.ofSeconds(2);

    private static final int INIT_TICKS = 10;
    private static final int SYNC_TICKS = 5;
    private static final String HOST = "127.0.0.1";

    /** With more, Orca's core gets a thread of its own, whose steps a client's read does not wait for. */
    private static final int MAX_PROCESSORS = 3;

    private final Lineup lineup;
    private final Ensemble ensemble;
    private final Cores cores;
    private final Venue venue;

    private Voters(Lineup lineup, Ensemble ensemble, Cores cores, int emulated, Duration tick) {
        this.lineup = lineup;
        this.ensemble = ensemble;
        this.cores = cores;
        String quorumAddress = HOST + ":" + ensemble.reservePort();
        int electionPort = ensemble.reservePort();
        String observer = quorumAddress + ":" + electionPort + ":observer";
        List<String> members = new ArrayList<>();
        ensemble.voters().forEach(server -> members.add(server.voterSpec()));
        ensemble.observers().forEach(server -> members.add(server.observerSpec()));
        for (int id = Crowd.FIRST_ID; id < Crowd.FIRST_ID + emulated; id++) {
            members.add("server." + id + "=" + observer);
            for (Server server : ensemble.servers()) {
                server.setConfig("server." + id, observer);
            }
        }
        this.venue = new Venue(
                ensemble.voters().stream().map(this::describe).toList(),
                lineup.flavor().isOrca(),
                lineup.mode(),
                tick,
                INIT_TICKS,
                SYNC_TICKS,
                String.join("\n", members) + "\nversion=0",
                members.size(),
                HOST + ":" + electionPort);
    }

    private Venue.Voter describe(Server server) {
        Optional<Integer> master = lineup.relayed() ? Optional.of(ensemble.reservePort()) : Optional.empty();
        master.ifPresent(port -> server.setConfig("observerMasterPort", port));
        return new Venue.Voter(server.id(), at(server.quorumPort()), at(server.electionPort()), master.map(Voters::at));
    }

    @SuppressWarnings("AddressSelection") // It is no name.
    private static InetSocketAddress at(int port) {
        return new InetSocketAddress(HOST, port);
    }

    /** @param real observers that are prepared, and not started */
    static Voters start(Lineup lineup, ScalePlan plan, Cores cores, int emulated, int real, Duration tick)
            throws IOException, InterruptedException {
        Ensemble ensemble = Ensemble.builder()
                .voters(COUNT)
                .observers(real)
                .flavor(lineup.flavor())
                .timeout(plan.patience())
                .config("tickTime", tick.toMillis())
                .config("initLimit", INIT_TICKS)
                .config("syncLimit", SYNC_TICKS)
                .jvm(JvmPreset.PLAIN)
                .jvmOptions(
                        "-XX:+UseG1GC",
                        "-XX:-UseDynamicNumberOfCompilerThreads",
                        "-XX:ActiveProcessorCount="
                                + Math.min(MAX_PROCESSORS, cores.voters().size()))
                .jvmOptions(plan.jvmOptions().toArray(String[]::new))
                .eachServer(server -> server.setHeapMb(plan.heapMb(emulated)))
                .build();
        try {
            Voters voters = new Voters(lineup, ensemble, cores, emulated, tick);
            voters.startAll();
            ZooKeeper client = ensemble.awaitLeader().connect();
            try {
                for (String path : List.of(Register.PATH, Crowd.EPHEMERALS)) {
                    client.create(path, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
                }
            } finally {
                client.close();
            }
            return voters;
        } catch (IOException | InterruptedException | RuntimeException e) {
            ensemble.close();
            throw e;
        } catch (KeeperException e) {
            ensemble.close();
            throw new IOException(e);
        }
    }

    /** Starts the voters that are down. */
    void startAll() throws IOException, InterruptedException {
        ensemble.launch(ensemble.voters());
        awaitReady();
        for (Server server : ensemble.voters()) {
            Cores.pin(server.pid(), cores.voters());
        }
    }

    /** Until those that run serve in their mode, with their leases. */
    void awaitReady() {
        lineup.flavor().mode().ifPresentOrElse(ensemble::awaitMode, ensemble::awaitServing);
    }

    Ensemble ensemble() {
        return ensemble;
    }

    Venue venue() {
        return venue;
    }

    @Override
    public void close() {
        ensemble.close();
    }
}
