package dev.orca.faults.campaign;

import static dev.orca.faults.schedule.FaultKind.BRIDGE;
import static dev.orca.faults.schedule.FaultKind.CLOCK;
import static dev.orca.faults.schedule.FaultKind.DELAY;
import static dev.orca.faults.schedule.FaultKind.FAILING_DISK;
import static dev.orca.faults.schedule.FaultKind.FULL_DISK;
import static dev.orca.faults.schedule.FaultKind.HALVES;
import static dev.orca.faults.schedule.FaultKind.ISOLATE;
import static dev.orca.faults.schedule.FaultKind.KILL;
import static dev.orca.faults.schedule.FaultKind.ONE_WAY;
import static dev.orca.faults.schedule.FaultKind.PAUSE;
import static dev.orca.faults.schedule.FaultKind.POWER_CUT;
import static dev.orca.faults.schedule.FaultKind.ROLLING_RESTART;
import static dev.orca.faults.schedule.FaultKind.SLOW_DISK;
import static dev.orca.faults.schedule.FaultKind.STOP;
import static dev.orca.faults.schedule.FaultKind.SUSPEND;

import dev.orca.faults.check.Check;
import dev.orca.faults.schedule.FaultKind;
import dev.orca.faults.workload.Workload;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** The faults and workloads that put some checks to the test. */
public record Aim(Set<FaultKind> faults, Set<Workload> workloads) {
    public static Aim at(Set<Check> checks) {
        Aim aim = new Aim(EnumSet.noneOf(FaultKind.class), EnumSet.noneOf(Workload.class));
        for (Check check : checks) {
            aim.faults.addAll(faults(check));
            aim.workloads.addAll(workloads(check));
        }
        return aim;
    }

    /** Whether these workloads make operations that the check can judge. */
    public static boolean feeds(Set<Workload> workloads, Check check) {
        return switch (check) {
            case WATCHES, LOCKS, RECIPES, MOVES, SESSION_PREFIX, SNAPSHOTS, SYNC, QUERIES ->
                !Collections.disjoint(workloads, workloads(check));
            case DURABILITY, MONOTONIC, LINEARIZABLE, FIFO ->
                !Set.of(Workload.LOCKS, Workload.CURATOR, Workload.RECREATES, Workload.QUERIES)
                        .containsAll(workloads);
            case TREES, AVAILABILITY -> true;
        };
    }

    private static Set<FaultKind> faults(Check check) {
        return switch (check) {
            case DURABILITY -> Set.of(POWER_CUT);
            case MONOTONIC -> Set.of(POWER_CUT, DELAY, PAUSE, SUSPEND, ISOLATE);
            case LINEARIZABLE -> Set.of(POWER_CUT, DELAY, PAUSE, SUSPEND, HALVES, ISOLATE, BRIDGE, ONE_WAY, CLOCK);
            case FIFO -> Set.of(DELAY, PAUSE, SLOW_DISK);
            case WATCHES -> Set.of(POWER_CUT, KILL, DELAY, ISOLATE);
            case LOCKS -> Set.of(POWER_CUT, PAUSE, HALVES, ISOLATE);
            case TREES -> Set.of(POWER_CUT, KILL, ISOLATE, ONE_WAY, SLOW_DISK, FAILING_DISK, FULL_DISK);
            case RECIPES, MOVES -> Set.of(KILL, PAUSE, DELAY, SLOW_DISK);
            case SESSION_PREFIX -> Set.of(POWER_CUT, SLOW_DISK, ISOLATE);
            case SNAPSHOTS -> Set.of(POWER_CUT, KILL, STOP, ROLLING_RESTART);
            case SYNC -> Set.of(KILL, DELAY, ISOLATE);
            case QUERIES -> Set.of(POWER_CUT, KILL, DELAY, PAUSE, ISOLATE, ROLLING_RESTART);
            // Damage is left to those who ask for it, since ZooKeeper does not promise to survive it.
            case AVAILABILITY -> EnumSet.complementOf(EnumSet.of(FaultKind.DAMAGE));
        };
    }

    private static Set<Workload> workloads(Check check) {
        return switch (check) {
            case DURABILITY, MONOTONIC, LINEARIZABLE, TREES -> Set.of(Workload.REGISTERS, Workload.SET);
            case WATCHES -> Set.of(Workload.WATCHES);
            case LOCKS -> Set.of(Workload.LOCKS);
            case FIFO, AVAILABILITY -> Set.of(Workload.REGISTERS);
            case RECIPES -> Set.of(Workload.CURATOR);
            case MOVES -> Set.of(Workload.MOVERS);
            case SESSION_PREFIX -> Set.of(Workload.LEDGERS);
            case SNAPSHOTS -> Set.of(Workload.RECREATES, Workload.ACLS);
            case SYNC -> Set.of(Workload.SYNCS);
            case QUERIES -> Set.of(Workload.QUERIES);
        };
    }
}
