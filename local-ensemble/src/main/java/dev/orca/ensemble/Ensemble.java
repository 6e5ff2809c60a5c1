package dev.orca.ensemble;

import dev.orca.cad.Mode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.jspecify.annotations.Nullable;

/**
 * Real server processes on loopback.
 *
 * <pre>{@code
 * try (Ensemble ensemble = Ensemble.builder().mode(Mode.CAD).allow(Fault.POWER_CUT).start()) {
 *     ZooKeeper client = ensemble.awaitLeader().connect();
 *     client.create("/greeting", data, OPEN_ACL_UNSAFE, PERSISTENT);
 *     client.getData("/greeting", false, null);
 *
 *     ensemble.powerCut(ensemble.servers());
 *     ensemble.start();
 *
 *     ensemble.server(2).connect().getData("/greeting", false, null);
 * }
 * }</pre>
 *
 * <p>No process or mount outlives this JVM, however it ends. Every wait is limited by the builder's timeout, and every
 * failure is an {@link EnsembleException}. Safe for any thread.
 */
public final class Ensemble implements AutoCloseable {
    private final List<Server> servers;
    private final Path folder;
    private final Site site;
    private final @Nullable Network network;
    private final Ports ports;
    private final Cleanup cleanup;
    private final Thread shutdownHook;

    Ensemble(List<Server> servers, Path folder, Site site, @Nullable Network network, Ports ports, Cleanup cleanup) {
        this.servers = List.copyOf(servers);
        this.folder = folder;
        this.site = site;
        this.network = network;
        this.ports = ports;
        this.cleanup = cleanup;
        shutdownHook = new Thread(cleanup::run, "ensemble-shutdown");
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    public static EnsembleBuilder builder() {
        return new EnsembleBuilder();
    }

    public Path folder() {
        return folder;
    }

    /** Data voters, witnesses, observers and spares, in order of id. */
    public List<Server> servers() {
        return servers;
    }

    public Server server(int id) {
        if (id < 1 || id > servers.size()) {
            throw new IllegalArgumentException("no server " + id + ": the ids run from 1 to " + servers.size());
        }
        return servers.get(id - 1);
    }

    /** The voters of the first configuration, witnesses included. */
    public List<Server> voters() {
        return where(server ->
                server.member().kind() == Member.Kind.VOTER || server.member().kind() == Member.Kind.WITNESS);
    }

    /** Those of the {@link #voters} that hold the tree. */
    public List<Server> dataVoters() {
        return voters().stream().filter(server -> !server.isWitness()).toList();
    }

    public List<Server> witnesses() {
        return where(Server::isWitness);
    }

    /** The observers of the first configuration. */
    public List<Server> observers() {
        return where(server -> server.member().kind() == Member.Kind.OBSERVER);
    }

    /** Servers outside the first configuration. Start one, then add its {@link Server#voterSpec} by reconfig. */
    public List<Server> spares() {
        return where(server -> server.member().kind() == Member.Kind.SPARE);
    }

    public List<Server> running() {
        return where(Server::isRunning);
    }

    /** The data voters that follow a leader now. */
    public List<Server> followers() {
        return where(server -> server.role() == Role.FOLLOWER);
    }

    /** The server that leads now. It is empty also while a deposed leader has yet to notice that it has a successor. */
    public Optional<Server> leader() {
        return leaderAmong(servers);
    }

    /** The addresses of the data voters and observers. */
    public String connectString() {
        return members().stream()
                .filter(server -> !server.isWitness())
                .map(Server::address)
                .collect(Collectors.joining(","));
    }

    /** Opens a session that may use any data voter or observer. The caller closes it. */
    public ZooKeeperAdmin connect() {
        return connect(Clients.DEFAULT_SESSION_TIMEOUT, event -> {});
    }

    public ZooKeeperAdmin connect(Duration sessionTimeout, Watcher watcher) {
        return Clients.connect(connectString(), sessionTimeout, watcher, site.timeout());
    }

    /** A free port on loopback, which no other ensemble takes until this one is closed. */
    public int reservePort() {
        return ports.reserveAny();
    }

    /** Needs {@link Fault#NETWORK}. */
    public Network network() {
        if (network == null) {
            throw Fault.NETWORK.notAllowed();
        }
        return network;
    }

    /** Starts each voter and observer that is down, and waits until all serve. */
    public Ensemble start() {
        launch(members());
        awaitServing();
        return this;
    }

    /** Starts those of these servers that are down, and returns at once. */
    public void launch(Collection<Server> targets) {
        targets.forEach(Server::start);
    }

    /** Sends SIGTERM to all of these at once. See {@link Server#stop}. */
    public void stop(Collection<Server> targets) {
        Outage.stop(targets, site);
    }

    /** Kills all of these at one instant: none gets to see another die. */
    public void kill(Collection<Server> targets) {
        kill(targets, Duration.ZERO);
    }

    /** Kills these in order, a gap apart. */
    public void kill(Collection<Server> targets, Duration gap) {
        Outage.kill(targets, gap, site);
    }

    /** Cuts the power of all of these at one instant. See {@link Server#powerCut}. */
    public void powerCut(Collection<Server> targets) {
        powerCut(targets, Duration.ZERO);
    }

    /** Cuts the power of these in order, a gap apart. */
    public void powerCut(Collection<Server> targets, Duration gap) {
        Outage.powerCut(targets, gap, site);
    }

    /**
     * Makes all that is on every disk durable. Upstream never forces its first snapshot, and will not start without it:
     * call this once after the start, unless that is the fault that you are after.
     */
    public void syncDisks() {
        servers.forEach(server -> server.disk().sync());
    }

    public Server awaitLeader() {
        return awaitLeader(servers);
    }

    /** Waits until one of these leads, say on the majority's side of a partition. */
    public Server awaitLeader(Collection<Server> candidates) {
        return Waiting.forValue(
                site.timeout(),
                () -> {
                    if (candidates.stream().noneMatch(Server::isRunning)) {
                        throw new EnsembleException("no server that could lead is running: " + describe());
                    }
                    return leaderAmong(candidates);
                },
                () -> "there is no leader: " + describe());
    }

    /** Waits until each server serves, except those that you stopped, killed or paused. Fails at once if one dies. */
    public void awaitServing() {
        awaitServing(where(Server::isExpectedToAnswer));
    }

    public void awaitServing(Collection<Server> targets) {
        Waiting.until(
                site.timeout(),
                () -> {
                    failIfAnyDied(targets);
                    return targets.stream().allMatch(Server::isServing);
                },
                () -> "not all of " + targets + " serve: " + describe());
    }

    /**
     * Waits until each server that {@link #awaitServing()} covers has this mode in force. With active-set reads it also
     * waits until each data voter among them is in the active set.
     */
    public void awaitMode(Mode mode) {
        List<Server> targets = where(Server::isExpectedToAnswer);
        awaitServing(targets);
        Waiting.until(
                site.timeout(),
                () -> {
                    failIfAnyDied(targets);
                    return targets.stream().allMatch(server -> runs(server, mode));
                },
                () -> "mode " + mode.name() + " is not in force everywhere: " + describe());
    }

    private static boolean runs(Server server, Mode mode) {
        Map<String, String> mntr = server.mntr();
        if (server.isWitness()) {
            return server.role() == Role.WITNESS && mode.name().equals(mntr.get("zk_orca_mode"));
        }
        boolean needsLease = mode.leased()
                && server.member().kind() != Member.Kind.SPARE
                && !"observer".equals(mntr.get("zk_server_state"));
        return mntr.containsKey("zk_server_state")
                && mode.name().equals(mntr.get("zk_orca_mode"))
                && (!needsLease || "1".equals(mntr.get("zk_orca_active_member")));
    }

    /** One line with the state of each server, for messages. */
    public String describe() {
        return servers.stream().map(Ensemble::describe).collect(Collectors.joining("; "));
    }

    private static String describe(Server server) {
        if (!server.isRunning()) {
            return server.failure().orElse(server + " is down");
        }
        StringBuilder state = new StringBuilder(server + " is " + (server.isPaused() ? "paused" : server.role()));
        Map<String, String> mntr = server.mntr();
        for (String key : List.of("mode", "mode_reason", "active_member", "waiting")) {
            String value = mntr.get("zk_orca_" + key);
            if (value != null) {
                state.append(", ").append(key).append(' ').append(value);
            }
        }
        return state.toString();
    }

    private static void failIfAnyDied(Collection<Server> targets) {
        for (Server server : targets) {
            Optional<String> failure = server.failure();
            if (failure.isPresent()) {
                throw new EnsembleException(failure.get());
            }
        }
    }

    private static Optional<Server> leaderAmong(Collection<Server> candidates) {
        List<Server> leaders = candidates.stream()
                .filter(server -> server.role() == Role.LEADER)
                .toList();
        return leaders.size() == 1 ? Optional.of(leaders.get(0)) : Optional.empty();
    }

    private List<Server> members() {
        return where(server -> server.member().kind() != Member.Kind.SPARE);
    }

    private List<Server> where(Predicate<Server> test) {
        return servers.stream().filter(test).toList();
    }

    /** Stops the servers cleanly. If the folder is a temporary one, kills them instead and deletes it. */
    @Override
    public void close() {
        RuntimeException failure = cleanup.run();
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException alreadyShuttingDown) {
            // The hook has run or will, and finds nothing left to do.
        }
        if (failure != null) {
            throw failure;
        }
    }
}
