package dev.orca.bench.query;

import static dev.orca.bench.storage.Figures.row;
import static dev.orca.bench.storage.Figures.spread;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.zookeeper.KeeperException;

/** Times calls that take turns, so that the machine's drift touches all alike. A run's figure is its mean call. */
final class Rounds {
    /** Makes one call, checks the answer, and returns the nanoseconds that the call took. */
    @FunctionalInterface
    interface Probe {
        long time() throws IOException, InterruptedException, KeeperException;
    }

    /** One probe's runs, in milliseconds. */
    record Series(String label, Probe probe, List<Double> millis) {
        /** Round by round. */
        DoubleStream over(Series other) {
            return IntStream.range(0, millis.size()).mapToDouble(run -> millis.get(run) / other.millis.get(run));
        }
    }

    private final List<Series> all = new ArrayList<>();

    Series add(String label, Probe probe) {
        Series series = new Series(label, probe, new ArrayList<>());
        all.add(series);
        return series;
    }

    /** Returns a line of the report for each probe. */
    List<String> run(QueryPlan plan, Duration warmUp) throws IOException, InterruptedException, KeeperException {
        long start = System.nanoTime();
        while (System.nanoTime() - start < warmUp.toNanos()) {
            for (Series series : all) {
                meanMillis(series.probe(), plan.length());
            }
        }
        for (int run = 0; run < plan.runs(); run++) {
            for (Series series : all) {
                series.millis().add(meanMillis(series.probe(), plan.length()));
            }
        }
        return all.stream()
                .map(series -> row(
                        series.label() + ", ms",
                        spread("%,.3f", series.millis().stream().mapToDouble(Double::doubleValue))))
                .toList();
    }

    private static double meanMillis(Probe probe, Duration length)
            throws IOException, InterruptedException, KeeperException {
        long start = System.nanoTime();
        long nanos = 0;
        int calls = 0;
        do {
            nanos += probe.time();
            calls++;
        } while (System.nanoTime() - start < length.toNanos());
        return nanos / 1e6 / calls;
    }
}
