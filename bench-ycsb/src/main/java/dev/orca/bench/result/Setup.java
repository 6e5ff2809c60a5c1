package dev.orca.bench.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every system in a comparison has in common.
 *
 * @param servers those that the bench starts, or null if it measures an existing ensemble
 */
public record Setup(@Nullable Servers servers, int clients, int records, int valueBytes, int idleWatchers) {
    /** @param siteRoundTripMs between any two of three sites, or 0 if all servers are at one site */
    public record Servers(
            int count, int down, int fsyncDelayMs, int siteRoundTripMs, List<String> jvmOptions, List<String> zooCfg) {}
}
