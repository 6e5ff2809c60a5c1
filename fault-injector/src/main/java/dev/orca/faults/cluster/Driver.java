package dev.orca.faults.cluster;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import dev.orca.faults.Names;
import dev.orca.faults.Target;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Recorder;
import dev.orca.faults.schedule.Fault;
import dev.orca.faults.schedule.FaultKind;
import dev.orca.faults.schedule.Schedule;
import dev.orca.faults.schedule.Step;
import dev.orca.faults.workload.Clients;
import dev.orca.faults.workload.Inspector;
import dev.orca.faults.workload.Readers;
import dev.orca.faults.workload.Scene;
import dev.orca.faults.workload.Workload;
import dev.orca.server.recovery.LossConsent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Runs one sequence on an ensemble whose servers are all up: load, the schedule's steps, healing, and the read-back.
 * Steps advance on what the clients achieve, not on the clock, so a slow machine makes a sequence longer, not emptier.
 */
public final class Driver {
    static final Duration STEADY_WAIT = Duration.ofSeconds(1);

    /** Longer than any election, since the loss is then accepted for good. */
    private static final Duration STEADY_FINAL_WAIT = Duration.ofSeconds(5);

    /** A busy machine can keep SAUCR in slow mode, which the timeline then shows. */
    private static final Duration FAST_MODE_LIMIT = Duration.ofSeconds(5);

    /** Asking more often would itself keep the leader busy. */
    private static final int FAST_MODE_POLL_MILLIS = 200;

    private static final int HURRY_MILLIS = 80;
    private static final int PROGRESS_POLL_MILLIS = 150;

    private final Ensemble ensemble;
    private final Setup setup;
    private final Recorder recorder;
    private final Scene scene;
    private final Patience patience;
    private final Monitor monitor;
    private final Processes processes;
    private final Saboteur saboteur;
    private final Service service;
    private final Maintenance maintenance;
    private final Borrows borrows;
    private final List<Integer> voters;

    private Driver(Ensemble ensemble, Setup setup, Recorder recorder, Monitor monitor, String root) {
        this.ensemble = ensemble;
        this.setup = setup;
        this.recorder = recorder;
        this.monitor = monitor;
        scene = new Scene(monitor, recorder, root, setup.patience());
        patience = new Patience(setup.patience());
        processes = new Processes(ensemble, recorder, monitor);
        saboteur = new Saboteur(ensemble, recorder, processes);
        service = new Service(ensemble, setup.layout(), recorder, monitor, processes, patience);
        maintenance = new Maintenance(ensemble, recorder, processes, service, patience);
        borrows = new Borrows(ensemble, recorder);
        voters = Schedule.everyone(setup.servers());
    }

    /**
     * The sequence keeps to the nodes under {@code root}, so many can use one ensemble in turn. After healing, the clients
     * work on until what they recorded has {@code progressed}.
     */
    public static Recorder run(
            Ensemble ensemble,
            Setup setup,
            Schedule schedule,
            Set<Workload> workloads,
            String root,
            Predicate<Recorder> progressed)
            throws InterruptedException {
        Recorder recorder = new Recorder();
        try (Monitor monitor = new Monitor(ensemble, setup.target(), recorder)) {
            new Driver(ensemble, setup, recorder, monitor, root).run(schedule, workloads, progressed);
        }
        return recorder;
    }

    private void run(Schedule schedule, Set<Workload> workloads, Predicate<Recorder> progressed)
            throws InterruptedException {
        try (Inspector inspector = new Inspector(scene, workloads)) {
            if (!patience.until(inspector::createKeys)) {
                recorder.event(Event.Type.STALL, 0, ensemble.describe());
                return;
            }
        }
        try (Clients clients = Clients.start(scene, workloads, setup.target().equals(Target.STRONG))) {
            patience.until(() -> workloads.stream().allMatch(workload -> workload.isWarm(recorder.since(0))));
            clients.hurry(false);
            List<Integer> before = voters;
            for (Step step : schedule.steps()) {
                if (service.state() != Service.State.STALLED) {
                    take(step, before, clients);
                    before = step.live();
                }
            }
            if (heal() == Service.State.SERVING) {
                clients.finish();
                awaitProgress(progressed);
            }
        }
        try (Inspector inspector = new Inspector(scene, workloads)) {
            List<Integer> answering = readBack(inspector);
            if (workloads.contains(Workload.QUERIES)) {
                auditQueries(inspector, answering);
            }
        }
        awaitWitnesses();
        borrows.note();
        processes.noteExits();
        noteDigestMismatches();
    }

    /** The locks of a session that its client gave up may rightly be held until it expires. */
    private void awaitProgress(Predicate<Recorder> progressed) throws InterruptedException {
        Patience.Condition done = () -> progressed.test(recorder);
        if (!patience.until(done, PROGRESS_POLL_MILLIS)
                && recorder.since(0).stream().anyMatch(op -> op.kind() == Operation.Kind.EXPIRY && !op.ok())) {
            new Patience(Setup.MAX_SESSION_TIMEOUT).until(done, PROGRESS_POLL_MILLIS);
        }
    }

    /** ZooKeeper raises this alarm falsely after a sync by snapshot. */
    private void noteDigestMismatches() {
        for (Server server : orcaServers()) {
            String count = server.mntr().getOrDefault("zk_digest_mismatches_count", "0");
            if (!count.equals("0")) {
                recorder.event(Event.Type.DIGEST_MISMATCH, server.id(), count);
            }
        }
    }

    /** Servers crash while the last step's faults still hold: a lagging server is then behind when it matters. */
    private void take(Step step, List<Integer> before, Clients clients) throws InterruptedException {
        recorder.event(Event.Type.STEP, 0, step.text());
        List<Integer> leaving =
                before.stream().filter(id -> !step.live().contains(id)).toList();
        if (!leaving.isEmpty()) {
            awaitFastMode(before);
            if (step.crash().kind() == FaultKind.STOP) {
                saboteur.thaw();
            }
            clients.hurry(true);
            Thread.sleep(HURRY_MILLIS);
            processes.crash(leaving, step.crash());
            clients.hurry(false);
        }
        saboteur.heal();
        processes.start(step.live());
        // Damage to a second server while the first is still fenced could hit the last good copy.
        boolean damages = step.faults().stream().anyMatch(fault -> fault.kind() == FaultKind.DAMAGE);
        service.await(step.live(), damages ? STEADY_FINAL_WAIT : STEADY_WAIT);

        borrows.note();
        int leader = monitor.leader();
        List<Integer> frozen = new ArrayList<>();
        for (Fault fault : step.faults()) {
            List<Integer> victims = victims(fault, step.live(), leader);
            switch (fault.kind()) {
                case ROLLING_RESTART -> maintenance.rollingRestart(victims, step.live());
                case RECONFIG -> maintenance.removeAndAdd(victims, step.live(), step.holdMillis());
                case DAMAGE -> saboteur.damage(fault, victims, step.text().hashCode());
                case SLOW_READER, HUNG_READER -> tryReaders(fault.kind(), victims);
                default -> saboteur.strike(fault, victims, step.live());
            }
            frozen.addAll(fault.kind() == FaultKind.FROZEN_DISK ? victims : List.of());
        }
        Thread.sleep(step.holdMillis());
        // Nothing is asked while the leader's disk is frozen. It may not answer by now, so its role is the earlier one.
        if (!frozen.isEmpty() && leader != 0 && !frozen.contains(leader)) {
            boolean othersSuffice =
                    step.faults().size() == 1 && step.live().size() - frozen.size() > setup.servers() / 2;
            service.awaitDespiteFrozen(frozen, othersSuffice, scene);
        }
    }

    /** A witness has no clients, and does not stand in for a missing leader. */
    private List<Integer> victims(Fault fault, List<Integer> live, int leader) {
        List<Integer> withTree = setup.layout().withoutWitnesses(live);
        int head = withTree.isEmpty() || withTree.contains(leader) ? leader : withTree.get(withTree.size() - 1);
        return fault.victims().among(fault.kind().isReader() ? withTree : live, head).stream()
                .filter(id -> ensemble.server(id).isRunning())
                .toList();
    }

    private void tryReaders(FaultKind kind, List<Integer> victims) throws InterruptedException {
        for (int victim : victims) {
            recorder.event(Event.Type.FAULT_BEGIN, victim, Names.of(kind));
            if (kind == FaultKind.SLOW_READER) {
                new Readers(scene).readSlowly(victim);
            } else {
                new Readers(scene).hang(victim);
            }
            recorder.event(Event.Type.FAULT_END, victim, "");
        }
    }

    /** SAUCR has something to lose only in fast mode, which it enters a little after a server has joined. */
    private void awaitFastMode(List<Integer> live) throws InterruptedException {
        boolean fastQuorum = live.size() > setup.servers() / 2 + 1;
        if (setup.target().mayWaitForOperator() && fastQuorum && !saboteur.isStriking()) {
            new Patience(FAST_MODE_LIMIT).until(monitor::fast, FAST_MODE_POLL_MILLIS);
        }
    }

    /** Returns the state that the ensemble reached unaided. */
    private Service.State heal() throws InterruptedException {
        saboteur.heal();
        recorder.event(Event.Type.HEALED, 0, "");
        processes.start(voters);
        Service.State unaided = service.await(voters, STEADY_FINAL_WAIT);
        if (unaided == Service.State.WAITING) {
            recorder.event(Event.Type.LOSS_ACCEPTED, 0, service.reason());
            acceptLoss();
            service.await(voters, setup.patience());
        }
        return unaided;
    }

    private List<Server> orcaServers() {
        return ensemble.servers().stream()
                .filter(server -> server.flavor().isOrca())
                .toList();
    }

    private void acceptLoss() {
        for (Server server : orcaServers()) {
            try {
                LossConsent.grant(server.dataDir());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Returns the servers that answered. */
    private List<Integer> readBack(Inspector inspector) throws InterruptedException {
        List<Integer> answering = new ArrayList<>();
        for (int server : monitor.ids()) {
            patienceIfServing()
                    .until(() -> processes.supervise(List.of(server)).isEmpty()
                            || (inspector.probe(server) && answering.add(server)));
        }
        if (!answering.isEmpty()) {
            patience.until(() -> inspector.readBack(answering));
        }
        return answering;
    }

    private void awaitWitnesses() throws InterruptedException {
        for (Server witness : ensemble.witnesses()) {
            patienceIfServing()
                    .until(() -> processes.supervise(List.of(witness.id())).isEmpty() || noteIfSynced(witness));
        }
    }

    private boolean noteIfSynced(Server witness) {
        boolean synced = witness.role() == Role.WITNESS;
        if (synced) {
            recorder.event(Event.Type.WITNESS_SYNCED, witness.id(), "");
        }
        return synced;
    }

    private Patience patienceIfServing() {
        return service.state() == Service.State.SERVING ? patience : new Patience(Duration.ZERO);
    }

    /** A server that has just started may still be building its index. */
    private void auditQueries(Inspector inspector, List<Integer> answering) throws InterruptedException {
        for (Server server : orcaServers()) {
            if (answering.contains(server.id())) {
                patience.until(
                        () -> inspector.auditQueries(server.id(), () -> indexedPages(server)), PROGRESS_POLL_MILLIS);
            }
        }
    }

    private static OptionalLong indexedPages(Server server) {
        String count = server.mntr().get("zk_orca_queries_indexed");
        return count == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(count));
    }
}
