package dev.orca.bench.result;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that was measured on one system. The thread that measures fills the collections, and those that it was not
 * asked for stay empty.
 *
 * @param heapMb live heap after a full collection, for each server
 * @param idleCpuPercent of one core, for each server
 * @param failoverMs for each leader that was killed
 * @param errors failed operations by cause, those of the warm-up included
 */
public record Findings(
        String system,
        boolean baseline,
        List<WarmUp> warmUps,
        List<Run> runs,
        List<Double> heapMb,
        List<Double> idleCpuPercent,
        List<Double> failoverMs,
        List<SoakSample> soak,
        List<Moment> timeline,
        Map<String, Long> errors) {

    /** @param settled false if it ended at its limit */
    public record WarmUp(double seconds, boolean settled) {}

    /** @param heapMb the largest live heap among the servers */
    public record SoakSample(double seconds, double opsPerSecond, double heapMb) {}

    /** @param saucrState the leader's, if it has one */
    public record Moment(
            double seconds,
            double opsPerSecond,
            int serversUp,
            @Nullable String saucrState) {}

    public static Findings empty(String system, boolean baseline) {
        return new Findings(
                system,
                baseline,
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new TreeMap<>());
    }

    public void addErrors(Map<String, Long> more) {
        more.forEach((cause, count) -> errors.merge(cause, count, Long::sum));
    }

    public List<Run> runsOf(Load load) {
        return runs.stream().filter(run -> run.load().equals(load)).toList();
    }

    /** Of one figure over the runs of a load that have it. */
    public Optional<Spread> spread(Load load, Function<Run, @Nullable Double> figure) {
        return Spread.of(
                runsOf(load).stream().map(figure).filter(Objects::nonNull).toList());
    }
}
