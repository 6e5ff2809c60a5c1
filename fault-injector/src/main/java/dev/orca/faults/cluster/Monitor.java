package dev.orca.faults.cluster;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import dev.orca.faults.Names;
import dev.orca.faults.Target;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.Recorder;
import dev.orca.faults.workload.Servers;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Polls each server's role, and the leader's mode, for the clients and the timeline. Safe for any thread. */
final class Monitor implements Servers, AutoCloseable {
    private static final int ROLE_POLL_MILLIS = 100;
    /** While a server serves under a leader, it is asked only at every so many polls. */
    private static final int CALM_POLL_STRIDE = 4;
    /** Asking for the mode takes mntr, which costs a server far more. */
    private static final int MODE_POLL_MILLIS = 500;

    private final Ensemble ensemble;
    private final Recorder recorder;
    private final List<Integer> dataServers;
    private final ScheduledExecutorService pollers;
    private final Map<Integer, Role> roles = new ConcurrentHashMap<>();
    private final AtomicReference<String> mode = new AtomicReference<>("");
    private volatile int newestLeader;

    @SuppressWarnings("FutureReturnValueIgnored") // The polls throw nothing, and end with the pool.
    Monitor(Ensemble ensemble, Target target, Recorder recorder) {
        this.ensemble = ensemble;
        this.recorder = recorder;
        dataServers = ensemble.servers().stream()
                .filter(server -> !server.isWitness())
                .map(Server::id)
                .toList();
        pollers = Executors.newScheduledThreadPool(ensemble.servers().size() + 1);
        for (Server server : ensemble.servers()) {
            AtomicInteger polls = new AtomicInteger();
            Runnable poll = () -> {
                if (polls.incrementAndGet() % CALM_POLL_STRIDE == 0
                        || !role(server.id()).isReady()
                        || leader() == 0) {
                    pollRole(server);
                }
            };
            pollers.scheduleWithFixedDelay(poll, 0, ROLE_POLL_MILLIS, TimeUnit.MILLISECONDS);
        }
        if (target.upstream()) {
            recorder.event(Event.Type.MODE, 0, target.name());
        } else {
            pollers.scheduleWithFixedDelay(this::pollMode, ROLE_POLL_MILLIS, MODE_POLL_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public List<Integer> ids() {
        return dataServers;
    }

    @Override
    public InetSocketAddress address(int server) {
        return new InetSocketAddress(
                InetAddress.getLoopbackAddress(), ensemble.server(server).clientPort());
    }

    @Override
    public boolean serving(int server) {
        return role(server).isServing();
    }

    @Override
    public boolean starting() {
        return ensemble.servers().stream()
                .anyMatch(server -> role(server.id()) == Role.UNREACHABLE && server.isRunning() && !server.isPaused());
    }

    @Override
    public int leader() {
        int newest = newestLeader;
        return role(newest) == Role.LEADER ? newest : 0;
    }

    @Override
    public boolean confirmLeader(int server) {
        return ensemble.server(server).role() == Role.LEADER;
    }

    /** Asks the leader now. */
    boolean fast() {
        return pollMode().endsWith(" fast");
    }

    Role role(int server) {
        return roles.getOrDefault(server, Role.UNREACHABLE);
    }

    /** Drops what was known of a process that has ended. */
    void forget(int server) {
        roles.remove(server);
    }

    @Override
    public void close() {
        pollers.shutdownNow();
    }

    private void pollRole(Server server) {
        Role role = server.role();
        if (role == Role.LEADER && (role(server.id()) != Role.LEADER || leader() == 0)) {
            newestLeader = server.id();
        }
        if (roles.put(server.id(), role) != role && role != Role.UNREACHABLE) {
            recorder.event(Event.Type.ROLE, server.id(), Names.of(role));
        }
    }

    private String pollMode() {
        int leader = leader();
        Map<String, String> mntr =
                leader == 0 ? Map.of() : ensemble.server(leader).mntr();
        String now =
                (mntr.getOrDefault("zk_orca_mode", "") + " " + mntr.getOrDefault("zk_orca_saucr_state", "")).strip();
        if (!mode.getAndSet(now).equals(now)) {
            recorder.event(Event.Type.MODE, 0, now);
        }
        return now;
    }
}
