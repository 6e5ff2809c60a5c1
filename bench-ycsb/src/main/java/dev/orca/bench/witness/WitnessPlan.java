package dev.orca.bench.witness;

import dev.orca.ensemble.Flavor;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * What {@code orca bench witness} measures.
 *
 * @param farRoundTrip between the third site and the two others
 */
public record WitnessPlan(
        Set<Part> parts,
        Flavor orca,
        int znodes,
        int runs,
        int losses,
        Duration duration,
        Duration warmUp,
        Duration farRoundTrip,
        int tickMs,
        int syncLimit,
        List<String> jvmOptions) {
    /** The experiments. */
    public enum Part {
        TRAFFIC,
        LOSS,
        MEMORY
    }
}
