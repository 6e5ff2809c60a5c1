package dev.orca.faults.simulation;

import static dev.orca.faults.simulation.Dice.MS;

import dev.orca.cad.LeaseTimes;
import dev.orca.cad.Mode;
import dev.orca.cad.ReadRule;
import dev.orca.cad.WriteRule;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * What stays fixed during one schedule.
 *
 * @param servers voters and observers
 * @param otherMode what some servers start in; it differs if the schedule begins half way through an upgrade
 * @param linkNanos the longest that a healthy link takes while faults go on
 * @param diskNanos the same for a healthy disk
 * @param flushIntervalNanos may be longer than the schedule, so that no background flush hides a missing demand
 * @param batches whether a server gathers several inputs into one burst
 */
record Setup(
        int servers,
        int voters,
        Mode mode,
        Mode otherMode,
        LeaseTimes times,
        long linkNanos,
        long diskNanos,
        long flushIntervalNanos,
        boolean batches,
        long faultsEndNanos) {
    /** Time for the first election and for fast mode to start. */
    static final long FAULTS_START_NANOS = 250 * MS;

    /** Every pair of rules, and the presets with a promise beyond ZooKeeper's several times over. */
    static final List<Mode> MODES = Stream.concat(
                    Stream.of(WriteRule.values())
                            .flatMap(writes -> Stream.of(ReadRule.values()).map(reads -> new Mode(writes, reads))),
                    Stream.of(Mode.CAD, Mode.CAD_ASYNC, Mode.SAUCR, Mode.LINEARIZABLE)
                            .flatMap(mode -> Stream.of(mode, mode)))
            .toList();

    /** The default margin, with a lease of more heartbeats than it must have. */
    private static final LeaseTimes LONG =
            new LeaseTimes(Duration.ofMillis(50), Duration.ofMillis(400), Duration.ofMillis(500));

    static Setup draw(Dice dice, Bug bug) {
        int voters = dice.oneOf(List.of(3, 3, 3, 4, 5, 5, 5, 6, 7));
        LeaseTimes times = dice.percent(75) ? LeaseTimes.DEFAULT : LONG;
        if (bug == Bug.NO_CLOCK_MARGIN) {
            times = new LeaseTimes(
                    times.heartbeat(), times.lease(), times.lease().plusNanos(1));
        }
        Mode mode = dice.oneOf(MODES);
        return new Setup(
                Math.min(7, voters + dice.oneOf(List.of(0, 0, 1, 2))),
                voters,
                dice.percent(10) ? Mode.STOCK : mode,
                mode,
                times,
                dice.oneOf(List.of(MS / 5, 2 * MS, 10 * MS)),
                dice.oneOf(List.of(MS, 8 * MS, 30 * MS)),
                dice.oneOf(List.of(20 * MS, 200 * MS, 3_600_000 * MS)),
                dice.percent(30),
                FAULTS_START_NANOS + dice.nanosBetweenMs(400, 1_800));
    }
}
