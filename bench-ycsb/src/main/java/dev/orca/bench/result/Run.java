package dev.orca.bench.result;

import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * One timed stretch of one load on one system. What could not be observed is null.
 *
 * @param secondPass whether this is a baseline's run after the other systems
 * @param coreCpuMicrosPerOp of the busiest server's core, where that has a thread of its own
 * @param jitShare the part of the servers' and the driver's CPU time that went to compiling
 * @param heldShare the part of the reads that Orca held back, in the last run of a load
 * @param missedInserts reads that did not find a record whose insert had been acknowledged
 */
public record Run(
        Load load,
        boolean secondPass,
        double seconds,
        long operations,
        double opsPerSecond,
        Latency latency,
        Latency readLatency,
        Latency writeLatency,
        @Nullable Double serverCpuMicrosPerOp,
        @Nullable Double coreCpuMicrosPerOp,
        double driverCpuMicrosPerOp,
        @Nullable Double jitShare,
        @Nullable Double heldShare,
        long missedInserts,
        Map<String, Long> errors) {

    public Run withHeldShare(double share) {
        return new Run(
                load,
                secondPass,
                seconds,
                operations,
                opsPerSecond,
                latency,
                readLatency,
                writeLatency,
                serverCpuMicrosPerOp,
                coreCpuMicrosPerOp,
                driverCpuMicrosPerOp,
                jitShare,
                share,
                missedInserts,
                errors);
    }

    public record Latency(long count, double p50Ms, double p99Ms, double p999Ms, double maxMs) {
        public static Latency of(Histogram micros) {
            return new Latency(
                    micros.getTotalCount(),
                    micros.getValueAtPercentile(50) / 1e3,
                    micros.getValueAtPercentile(99) / 1e3,
                    micros.getValueAtPercentile(99.9) / 1e3,
                    micros.getMaxValue() / 1e3);
        }
    }
}
