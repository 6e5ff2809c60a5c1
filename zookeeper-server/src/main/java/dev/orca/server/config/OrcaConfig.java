package dev.orca.server.config;

import dev.orca.cad.LeaseTimes;
import dev.orca.cad.Mode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Orca's settings for one server.
 *
 * @param flushInterval the longest that a write waits for the background flush to start
 * @param maxBacklogBytes how much may be acknowledged or queued but not yet on disk before writes wait
 * @param durablePaths writes at or under these paths are durable before their reply
 * @param runDir a folder that outlives the process and not the kernel, for the run note
 * @param ioThreads event loops for client connections
 * @param indexMemoryBytes for all indexes together
 * @param witness the server votes, and holds no tree
 * @param reserveBytes the most log that it holds as a witness
 */
public record OrcaConfig(
        Mode mode,
        LeaseTimes leaseTimes,
        Duration flushInterval,
        long maxBacklogBytes,
        List<String> durablePaths,
        Path runDir,
        int ioThreads,
        long indexMemoryBytes,
        boolean witness,
        long reserveBytes) {
    public static final Duration DEFAULT_SCRUB_INTERVAL = Duration.ofHours(1);

    public static OrcaConfig defaults(Mode mode) {
        return new OrcaConfig(
                mode,
                LeaseTimes.DEFAULT,
                Duration.ofMillis(mode.writes().acknowledgesEarly() ? 10 : 100),
                64L << 20,
                List.of(),
                defaultRunDir(),
                Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
                Runtime.getRuntime().maxMemory() / 10,
                false,
                1L << 30);
    }

    /** A container's image sets the variable, since it cannot add a line to a mounted zoo.cfg. */
    private static Path defaultRunDir() {
        String named = System.getenv("ORCA_RUN_DIR");
        return named == null || named.isEmpty()
                ? Path.of("/dev/shm", "orca-" + System.getProperty("user.name"))
                : Path.of(named);
    }

    /**
     * Reads the {@code zookeeper.orca.*} system properties, where ZooKeeper puts the keys of zoo.cfg.
     *
     * @throws ConfigMistake for an unknown key or a bad value
     */
    public static OrcaConfig fromSystemProperties() {
        return new OrcaKeys(OrcaKeys.systemProperties()).toConfig();
    }
}
