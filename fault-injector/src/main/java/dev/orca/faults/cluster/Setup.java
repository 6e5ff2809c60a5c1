package dev.orca.faults.cluster;

import dev.orca.agent.ManagementHooks;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Flavor;
import dev.orca.faults.Target;
import dev.orca.faults.history.History;
import dev.orca.faults.schedule.FaultKind;
import dev.orca.faults.schedule.Layout;
import dev.orca.faults.schedule.Schedule;
import dev.orca.faults.workload.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * The ensemble that a campaign runs on.
 *
 * @param servers the voters, witnesses included
 * @param kernelPowerCut whether the kernel cuts the power, on ext4 images, which needs root
 * @param patience how long a healthy ensemble may take to serve
 * @param config further zoo.cfg lines, as {@code key=value}
 */
public record Setup(
        Target target, int servers, Lineup lineup, boolean kernelPowerCut, Duration patience, List<String> config) {
    static final Duration MAX_SESSION_TIMEOUT = Duration.ofSeconds(30);

    private static final String IO_THREADS = "orca.ioThreads";
    private static final int TICK_MILLIS = 200;

    /** A snapshot every second or two, under the usual load. */
    private static final int FREQUENT_SNAP_COUNT = 600;

    public Layout layout() {
        return new Layout(servers, lineup.witnesses());
    }

    /** How a sequence on this ensemble is described in its history. */
    public History.Header header(String schedule, List<String> checks, String replay) {
        int observers = lineup.observers();
        return new History.Header(
                target.name(),
                servers + observers,
                lineup.witnesses(),
                observers,
                lineup.upstream(),
                schedule,
                checks,
                replay);
    }

    /** Whether some server is sure to, from start to end. Another release may be too old. */
    public boolean answersQueries() {
        return !target.upstream() && lineup.release().isEmpty();
    }

    /** Prepares only the faults that these schedules use, since each has a cost. */
    public Ensemble start(List<Schedule> schedules, Set<Workload> workloads) {
        EnsembleBuilder builder = Ensemble.builder()
                .voters(servers - lineup.witnesses())
                .witnesses(lineup.witnesses())
                .observers(lineup.observers())
                .flavor(lineup.firstFlavor(target))
                .eachServer(server -> {
                    if (lineup.upstream().contains(server.id())) {
                        server.setFlavor(Flavor.ZOOKEEPER);
                    }
                    if (config.stream().noneMatch(line -> line.contains(IO_THREADS))) {
                        // Reads take another way beside several client loops, and both must be tried on any machine.
                        server.setConfig(IO_THREADS, 1 + server.id() % 2);
                    }
                })
                .jvmOptions("-D" + ManagementHooks.UNWATCHED + "=true")
                .timeout(patience.multipliedBy(2))
                .config("tickTime", TICK_MILLIS)
                .config("syncLimit", 2000 / TICK_MILLIS)
                .config("initLimit", 6000 / TICK_MILLIS)
                .config("maxSessionTimeout", MAX_SESSION_TIMEOUT.toMillis());
        if (Workload.needFuzzySnapshots(workloads)) {
            // Each start then purges. Otherwise the files pile up, and the simulated disk lists them all at each fsync.
            builder.config("snapCount", FREQUENT_SNAP_COUNT).config("autopurge.purgeInterval", 1);
        }
        schedules.stream().flatMap(schedule -> schedule.kinds().stream()).forEach(kind -> allow(builder, kind));
        for (String line : config) {
            int equals = line.indexOf('=');
            builder.config(
                    line.substring(0, equals).strip(),
                    line.substring(equals + 1).strip());
        }
        Ensemble ensemble = builder.start();
        try {
            if (target.upstream() || !lineup.upstream().isEmpty()) {
                // ZooKeeper does not force its first snapshot, and will not start without it. A real kernel writes it
                // back within half a minute. Otherwise every sequence would show that one defect and nothing else.
                ensemble.syncDisks();
            } else {
                ensemble.awaitMode(target.mode());
            }
            if (lineup.upgrade()) {
                ensemble.servers().stream()
                        .filter(server -> server.flavor().isOrca())
                        .forEach(server -> server.setFlavor(Flavor.orca(target.mode())));
            }
            return ensemble;
        } catch (RuntimeException e) {
            ensemble.close();
            throw e;
        }
    }

    private void allow(EnsembleBuilder builder, FaultKind kind) {
        switch (kind) {
            case POWER_CUT -> builder.allow(kernelPowerCut ? Fault.KERNEL_POWER_CUT : Fault.POWER_CUT);
            case HALVES, ISOLATE, BRIDGE, ONE_WAY, DELAY -> builder.allow(Fault.NETWORK);
            case SLOW_DISK -> builder.allow(Fault.SLOW_DISK);
            case FAILING_DISK, FULL_DISK -> builder.allow(Fault.DISK_ERRORS);
            case FROZEN_DISK -> builder.allow(Fault.FROZEN_DISK);
            case CLOCK -> builder.allow(Fault.CLOCK);
            case SUSPEND -> builder.allow(Fault.CLOCK, Fault.NETWORK);
            case RECONFIG -> builder.reconfigurable();
            case KILL, STOP, PAUSE, ROLLING_RESTART, DAMAGE, SLOW_READER, HUNG_READER -> {}
        }
    }
}
