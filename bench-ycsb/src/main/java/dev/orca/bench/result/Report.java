package dev.orca.bench.result;

import java.util.List;

/** All that one invocation measured. {@code format} is the version of the JSON form. */
public record Report(int format, List<Comparison> comparisons) {
    public static final int FORMAT = 1;

    public Report(List<Comparison> comparisons) {
        this(FORMAT, comparisons);
    }

    public long errorCount() {
        return comparisons.stream()
                .flatMap(comparison -> comparison.systems().stream())
                .flatMap(findings -> findings.errors().values().stream())
                .mapToLong(Long::longValue)
                .sum();
    }
}
