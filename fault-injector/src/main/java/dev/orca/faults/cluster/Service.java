package dev.orca.faults.cluster;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Role;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Recorder;
import dev.orca.faults.schedule.Layout;
import dev.orca.faults.workload.Inspector;
import dev.orca.faults.workload.Scene;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Waits until the live servers have done what they can: serve, or say why not. Owned by the driver's thread. */
final class Service {
    private static final int WRITES_PER_STEP = 8;
    private static final long ASK_WHY_MICROS = 300_000;

    enum State {
        SERVING,
        NO_MAJORITY,
        WAITING,
        STALLED
    }

    private final Ensemble ensemble;
    private final Layout layout;
    private final Recorder recorder;
    private final Monitor monitor;
    private final Processes processes;
    private final Patience patience;
    private State state = State.SERVING;
    private String reason = "";
    private long askedMicros;
    private long lastWithoutReasonMicros;

    Service(
            Ensemble ensemble,
            Layout layout,
            Recorder recorder,
            Monitor monitor,
            Processes processes,
            Patience patience) {
        this.ensemble = ensemble;
        this.layout = layout;
        this.recorder = recorder;
        this.monitor = monitor;
        this.processes = processes;
        this.patience = patience;
    }

    /**
     * A server may say that it waits while its intact peers are still starting, so that counts only after it has lasted
     * for {@code steadyWait}.
     */
    State await(List<Integer> live, Duration steadyWait) throws InterruptedException {
        long fromMicros = recorder.nowMicros();
        lastWithoutReasonMicros = fromMicros;
        boolean settled = patience.until(() -> {
            Optional<State> seen = look(processes.supervise(live), fromMicros, steadyWait);
            state = seen.orElse(State.STALLED);
            return seen.isPresent();
        });
        if (!settled) {
            stalled(ensemble.describe());
        } else if (state == State.WAITING) {
            recorder.event(Event.Type.WAIT, 0, reason);
        }
        return state;
    }

    /**
     * While followers' disks are frozen, a healthy majority of the others serves, and none of them claims to serve while
     * it does not.
     */
    void awaitDespiteFrozen(List<Integer> frozen, boolean othersSuffice, Scene scene) throws InterruptedException {
        long fromMicros = recorder.nowMicros();
        if (state != State.SERVING) {
            return;
        }
        if (othersSuffice && !patience.until(() -> answeredWritesSince(fromMicros) >= WRITES_PER_STEP)) {
            stalled("the disks of " + frozen + " are frozen, and " + ensemble.describe());
        }
        for (int server : frozen) {
            if (state == State.SERVING && !patience.until(() -> isHonest(server, scene))) {
                stalled("server " + server + " says that it follows, but serves nobody while its disk is frozen");
            }
        }
    }

    /** A follower can do no better than its leader. */
    private boolean isHonest(int server, Scene scene) {
        int leader = monitor.leader();
        return monitor.role(server) != Role.FOLLOWER
                || Inspector.admits(scene, server)
                || (leader != 0 && !ensemble.server(leader).isPaused() && !Inspector.admits(scene, leader));
    }

    /** Ends the schedule: further steps would only wait out the patience again. */
    void stalled(String how) {
        state = State.STALLED;
        recorder.event(Event.Type.STALL, 0, how);
    }

    State state() {
        return state;
    }

    /** What the servers last said that they wait for. */
    String reason() {
        return reason;
    }

    private Optional<State> look(List<Integer> running, long fromMicros, Duration steadyWait) {
        if (running.size() <= ensemble.voters().size() / 2) {
            boolean started = running.stream().allMatch(server -> monitor.role(server) != Role.UNREACHABLE);
            return started ? Optional.of(State.NO_MAJORITY) : Optional.empty();
        }
        if (allAreReady(running) && answeredWritesSince(fromMicros) >= WRITES_PER_STEP) {
            return Optional.of(State.SERVING);
        }
        long nowMicros = recorder.nowMicros();
        if (!running.stream().allMatch(server -> monitor.role(server) == Role.LOOKING)) {
            lastWithoutReasonMicros = nowMicros;
        } else if (nowMicros - askedMicros > ASK_WHY_MICROS) {
            askedMicros = nowMicros;
            reason = askWhy(running);
            if (reason.isEmpty()) {
                lastWithoutReasonMicros = nowMicros;
            } else if (nowMicros - lastWithoutReasonMicros > steadyWait.toNanos() / 1000) {
                return Optional.of(State.WAITING);
            }
        }
        return Optional.empty();
    }

    /** Of several witnesses, one may wait for more data voters while another completes the majority. */
    private boolean allAreReady(List<Integer> running) {
        return layout.withoutWitnesses(running).stream().allMatch(monitor::serving)
                && layout.witnessesAmong(running).stream()
                        .allMatch(witness -> monitor.role(witness) == Role.WITNESS
                                || (!layout.hasDataQuorum(running) && awaitsDataQuorum(waitsFor(witness))));
    }

    /** A witness's wait explains those of the others, so it comes first. */
    private String askWhy(List<Integer> running) {
        List<String> reasons = running.stream()
                .map(this::waitsFor)
                .filter(why -> !why.isEmpty())
                .toList();
        return reasons.stream()
                .filter(Service::awaitsDataQuorum)
                .findFirst()
                .orElse(reasons.isEmpty() ? "" : reasons.get(0));
    }

    private String waitsFor(int server) {
        return ensemble.server(server).mntr().getOrDefault("zk_orca_waiting", "");
    }

    private static boolean awaitsDataQuorum(String reason) {
        return reason.contains(Event.AWAITS_DATA_QUORUM);
    }

    /** A write that is refused because its node was lost is service too; the loss is the durability check's matter. */
    private long answeredWritesSince(long micros) {
        return recorder.since(micros).stream()
                .filter(op -> op.writesRegister()
                        || op.kind() == Operation.Kind.ADD
                        || op.kind() == Operation.Kind.GUARDED_WRITE
                        || op.kind() == Operation.Kind.JOB
                        || op.kind() == Operation.Kind.RECREATE)
                .filter(op -> op.outcome() != Operation.Outcome.UNKNOWN)
                .count();
    }
}
