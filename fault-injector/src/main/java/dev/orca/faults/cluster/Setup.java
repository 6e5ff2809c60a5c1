package dev.orca.faults.cluster;

import dev.orca.agent.ManagementHooks;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Flavor;
import dev.orca.faults.Target;
import dev.orca.faults.schedule.FaultKind;
import dev.orca.faults.schedule.Schedule;
import java.time.Duration;
import java.util.List;

/**
 * The ensemble that a campaign runs on.
 *
 * @param kernelPowerCut whether the kernel cuts the power, on ext4 images, which needs root
 * @param patience how long a healthy ensemble may take to serve
 * @param config further zoo.cfg lines, as {@code key=value}
 */
public record Setup(
        Target target, int servers, Lineup lineup, boolean kernelPowerCut, Duration patience, List<String> config) {
    private static final int TICK_MILLIS = 200;

    /** Prepares only the faults that these schedules use, since each has a cost. */
    public Ensemble start(List<Schedule> schedules) {
        EnsembleBuilder builder = Ensemble.builder()
                .voters(servers)
                .flavor(lineup.firstFlavor(target))
                .jvmOptions("-D" + ManagementHooks.UNWATCHED + "=true")
                .timeout(patience.multipliedBy(2))
                .config("tickTime", TICK_MILLIS)
                .config("syncLimit", 2000 / TICK_MILLIS)
                .config("initLimit", 6000 / TICK_MILLIS)
                .config("maxSessionTimeout", 30_000);
        schedules.stream().flatMap(schedule -> schedule.kinds().stream()).forEach(kind -> allow(builder, kind));
        for (String line : config) {
            int equals = line.indexOf('=');
            builder.config(
                    line.substring(0, equals).strip(),
                    line.substring(equals + 1).strip());
        }
        Ensemble ensemble = builder.start();
        try {
            if (target.upstream()) {
                // ZooKeeper does not force its first snapshot, and will not start without it. A real kernel writes it
                // back within half a minute. Otherwise every sequence would show that one defect and nothing else.
                ensemble.syncDisks();
            } else {
                ensemble.awaitMode(target.mode());
            }
            if (lineup.upgrade()) {
                ensemble.servers().forEach(server -> server.setFlavor(Flavor.orca(target.mode())));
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
            case CLOCK -> builder.allow(Fault.CLOCK);
            case RECONFIG -> builder.reconfigurable();
            case KILL, STOP, PAUSE, ROLLING_RESTART, DAMAGE -> {}
        }
    }
}
