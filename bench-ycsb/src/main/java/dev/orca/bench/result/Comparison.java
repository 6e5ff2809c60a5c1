package dev.orca.bench.result;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** The systems that were measured on one setup, in one go. Ratios are taken only within a comparison. */
public record Comparison(Machine machine, Setup setup, List<Findings> systems) {
    public List<Findings> baselines() {
        return systems.stream().filter(Findings::baseline).toList();
    }

    /** The first baseline, which charts and headline ratios refer to. */
    public Optional<Findings> reference() {
        return baselines().stream().findFirst();
    }

    /** In the order in which they ran. */
    public List<Load> loads() {
        return systems.stream()
                .flatMap(findings -> findings.runs().stream())
                .map(Run::load)
                .distinct()
                .toList();
    }

    /** Median throughput over the baseline's median, which pools its runs before and after. */
    public static OptionalDouble ratio(Findings system, Findings baseline, Load load) {
        Optional<Spread> own = system.spread(load, Run::opsPerSecond);
        Optional<Spread> base = baseline.spread(load, Run::opsPerSecond);
        return own.isPresent() && base.isPresent() && base.get().median() > 0
                ? OptionalDouble.of(own.get().median() / base.get().median())
                : OptionalDouble.empty();
    }
}
