package dev.orca.ensemble;

import java.util.List;

/** How the servers' JVMs are tuned. */
public enum JvmPreset {
    /** For tests and fault campaigns, where starting JVMs is most of the work. The heap is 256 MB at most. */
    FAST_START,
    /** The JVM's own defaults, for benchmarks and real use. */
    PLAIN;

    List<String> options() {
        return this == PLAIN
                ? List.of()
                : List.of(
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-Xms64m",
                        "-Xmx256m",
                        "-Dzookeeper.jmx.log4j.disable=true");
    }
}
