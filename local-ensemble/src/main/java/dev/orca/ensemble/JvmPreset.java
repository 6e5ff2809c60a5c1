package dev.orca.ensemble;

/** How the servers' JVMs are tuned. */
public enum JvmPreset {
    /**
     * For tests and fault campaigns, where starting JVMs is most of the work: the quick compiler only, a heap of 256 MB,
     * a class data archive that is cached in the temporary folder, and a plain logger, which shows no thread names.
     */
    FAST_START,
    /** The JVM's own defaults, for benchmarks and real use. */
    PLAIN
}
