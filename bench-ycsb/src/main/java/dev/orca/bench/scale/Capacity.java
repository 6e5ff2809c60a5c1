package dev.orca.bench.scale;

import dev.orca.bench.result.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;

/** What a machine can hold. */
public record Capacity(long memoryMb, long openFiles, long threads) {
    /** A JVM's own memory beside its heap. */
    private static final int JVM_MB = 200;

    /** An observer has a connection to each voter's election port, and one to its leader. */
    private static final int FILES_EACH = Voters.COUNT + 1;

    /** ZooKeeper has two for each of those connections, and the emulator one. */
    private static final int THREADS_EACH = 2 * FILES_EACH + 1;

    private static final int THREAD_KB = 128;
    private static final int BASE_COUNT = 400;

    public static Capacity current() throws IOException {
        return new Capacity(Machine.current().memoryMb(), limit("Max open files"), limit("Max processes"));
    }

    private static long limit(String name) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/limits")).stream()
                .filter(line -> line.startsWith(name))
                .map(line -> line.substring(name.length()).strip().split(" ", -1)[0])
                .filter(soft -> !soft.equals("unlimited"))
                .mapToLong(Long::parseLong)
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    /** @throws IllegalArgumentException with what is lacking for the plan's largest size */
    public void require(ScalePlan plan) {
        int size = Collections.max(plan.sizes());
        long threadsNeeded = BASE_COUNT + (long) THREADS_EACH * size;
        long emulatorMb = JVM_MB + Math.min(1024, Runtime.getRuntime().maxMemory() >> 20);
        require(
                size,
                Voters.COUNT * ((long) plan.heapMb(size) + JVM_MB) + emulatorMb + threadsNeeded * THREAD_KB / 1024,
                memoryMb,
                "MB of memory");
        require(size, BASE_COUNT + (long) FILES_EACH * size, openFiles, "open files (ulimit -n)");
        require(size, threadsNeeded, threads, "threads (ulimit -u)");
    }

    private static void require(int size, long needed, long present, String what) {
        if (needed > present) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT,
                    "%,d observers with their sessions need %,d %s, and this machine has %,d: lower --learners",
                    size,
                    needed,
                    what,
                    present));
        }
    }
}
