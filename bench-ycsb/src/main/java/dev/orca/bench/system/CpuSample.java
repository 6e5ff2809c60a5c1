package dev.orca.bench.system;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** CPU time used so far by some processes, or by some of their threads. */
public final class CpuSample {
    /** Linux counts in hundredths of a second toward user space, whatever its own clock does. */
    private static final Duration TICK = Duration.ofMillis(10);

    private static final int USER_TICKS_FIELD = 11;

    private final Map<Long, Duration> usedById = new HashMap<>();

    private CpuSample() {}

    public static CpuSample ofProcesses(List<Long> pids) {
        CpuSample sample = new CpuSample();
        for (long pid : pids) {
            ProcessHandle.of(pid)
                    .flatMap(process -> process.info().totalCpuDuration())
                    .ifPresent(used -> sample.usedById.put(pid, used));
        }
        return sample;
    }

    /** Of HotSpot's compiler threads. Only Linux tells, and without disturbing the JVM. */
    public static CpuSample ofCompilers(List<Long> pids) {
        return ofThreads(pids, " CompilerThre");
    }

    /** Of the threads that run nothing but Orca's core, which it has beside several client loops. */
    public static CpuSample ofCores(List<Long> pids) {
        return ofThreads(pids, "(orca-core");
    }

    private static CpuSample ofThreads(List<Long> pids, String namePart) {
        CpuSample sample = new CpuSample();
        for (long pid : pids) {
            try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
                threads.forEach(thread -> sample.addIfNamed(thread, namePart));
            } catch (IOException e) {
                return new CpuSample();
            }
        }
        return sample;
    }

    /** Used since the earlier sample, or nothing if this one could observe nothing. */
    public Optional<Duration> since(CpuSample earlier) {
        return eachSince(earlier).reduce(Duration::plus);
    }

    /** The same for the one that used most. */
    public Optional<Duration> mostSince(CpuSample earlier) {
        return eachSince(earlier).max(Duration::compareTo);
    }

    private Stream<Duration> eachSince(CpuSample earlier) {
        return usedById.entrySet().stream()
                .map(now -> now.getValue().minus(earlier.usedById.getOrDefault(now.getKey(), Duration.ZERO)));
    }

    private void addIfNamed(Path thread, String namePart) {
        String stat;
        try {
            stat = Files.readString(thread.resolve("stat"), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return; // The thread has just ended.
        }
        if (stat.contains(namePart)) {
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            long ticks = Long.parseLong(fields[USER_TICKS_FIELD]) + Long.parseLong(fields[USER_TICKS_FIELD + 1]);
            usedById.put(Long.parseLong(stat.substring(0, stat.indexOf(' '))), TICK.multipliedBy(ticks));
        }
    }
}
