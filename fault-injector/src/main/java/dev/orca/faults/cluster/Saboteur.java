package dev.orca.faults.cluster;

import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import dev.orca.faults.Names;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.Recorder;
import dev.orca.faults.schedule.Crash;
import dev.orca.faults.schedule.Fault;
import dev.orca.faults.schedule.FaultKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Switches on the faults that last for a step, and heals them. Owned by the driver's thread. */
final class Saboteur {
    /** A machine that wakes hears from its peers only once they send again, so its clients may get in first. */
    private static final int WAKING_MILLIS = 100;

    private final Ensemble ensemble;
    private final Recorder recorder;
    private final Processes processes;
    private final List<Runnable> cures = new ArrayList<>();
    private final List<Server> suspended = new ArrayList<>();

    Saboteur(Ensemble ensemble, Recorder recorder, Processes processes) {
        this.ensemble = ensemble;
        this.recorder = recorder;
        this.processes = processes;
    }

    void strike(Fault fault, List<Integer> victimIds, List<Integer> live) {
        List<Server> victims = victimIds.stream().map(ensemble::server).toList();
        List<Server> others = live.stream()
                .filter(id -> !victimIds.contains(id))
                .map(ensemble::server)
                .toList();
        Duration amount = Duration.ofMillis(fault.amount());
        for (Server victim : victims) {
            recorder.event(Event.Type.FAULT_BEGIN, victim.id(), label(fault));
            switch (fault.kind()) {
                case PAUSE -> apply(victim::pause, victim::resume);
                case SUSPEND -> suspend(victim);
                case FROZEN_DISK -> apply(victim.disk()::freeze, victim.disk()::thaw);
                case HALVES -> cut(() -> ensemble.network().partition(List.of(victim), others));
                case ISOLATE -> cut(() -> ensemble.network().isolate(victim));
                case BRIDGE ->
                    cut(() -> ensemble.network()
                            .partition(
                                    others.subList(0, others.size() / 2),
                                    others.subList(others.size() / 2, others.size())));
                case ONE_WAY ->
                    cut(() -> others.forEach(other -> ensemble.network().block(victim, other)));
                case DELAY ->
                    cut(() -> ensemble.servers()
                            .forEach(from -> ensemble.network().setDelay(from, victim, amount)));
                case SLOW_DISK ->
                    apply(
                            () -> victim.disk().setFsyncDelay(amount),
                            () -> victim.disk().setFsyncDelay(Duration.ZERO));
                case FAILING_DISK, FULL_DISK -> breakDisk(victim, fault.kind());
                case CLOCK -> apply(() -> victim.setClockRate(fault.amount() / 100.0), () -> victim.setClockRate(1));
                default -> throw new IllegalArgumentException(fault.kind() + " is not switched on and off");
            }
            cures.add(() -> recorder.event(Event.Type.FAULT_END, victim.id(), ""));
        }
    }

    boolean isStriking() {
        return !cures.isEmpty();
    }

    /** The seed picks the place. Nothing cures it: that is up to the servers. */
    void damage(Fault fault, List<Integer> victims, long seed) throws InterruptedException {
        processes.crash(victims, new Crash(FaultKind.KILL, 0));
        Random random = new Random(seed);
        for (int victim : victims) {
            new Damage(ensemble.server(victim))
                    .inflict(fault.damage().orElseThrow(), random)
                    .ifPresent(done -> recorder.event(Event.Type.DAMAGE, victim, done));
        }
        processes.start(victims);
    }

    /** A clean stop flushes, and so rightly waits for as long as the disk is frozen. */
    void thaw() {
        ensemble.servers().forEach(server -> server.disk().thaw());
    }

    void heal() throws InterruptedException {
        if (!suspended.isEmpty()) {
            suspended.forEach(Server::resume);
            suspended.clear();
            Thread.sleep(WAKING_MILLIS);
        }
        cures.forEach(Runnable::run);
        cures.clear();
    }

    private void suspend(Server victim) {
        victim.suspend();
        suspended.add(victim);
        cut(() -> ensemble.network().isolate(victim));
    }

    private void breakDisk(Server victim, FaultKind kind) {
        processes.expectExit(victim.id());
        apply(kind == FaultKind.FULL_DISK ? victim.disk()::fill : victim.disk()::fail, victim.disk()::repair);
    }

    private void cut(Runnable harm) {
        apply(harm, ensemble.network()::heal);
    }

    private void apply(Runnable harm, Runnable cure) {
        harm.run();
        cures.add(cure);
    }

    private static String label(Fault fault) {
        String unit = fault.kind() == FaultKind.CLOCK ? "%" : " ms";
        return Names.of(fault.kind()) + (fault.amount() == 0 ? "" : " " + fault.amount() + unit);
    }
}
