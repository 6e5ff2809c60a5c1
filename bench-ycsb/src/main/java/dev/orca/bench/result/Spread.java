package dev.orca.bench.result;

import java.util.List;
import java.util.Optional;

/** The middle and the ends of repeated measurements. */
public record Spread(double min, double median, double max) {
    public static Optional<Spread> of(List<Double> samples) {
        if (samples.isEmpty()) {
            return Optional.empty();
        }
        List<Double> sorted = samples.stream().sorted().toList();
        int size = sorted.size();
        double median = (sorted.get((size - 1) / 2) + sorted.get(size / 2)) / 2;
        return Optional.of(new Spread(sorted.get(0), median, sorted.get(size - 1)));
    }

    public Spread times(double factor) {
        return new Spread(min * factor, median * factor, max * factor);
    }
}
