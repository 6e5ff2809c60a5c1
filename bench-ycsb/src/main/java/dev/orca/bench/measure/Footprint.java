package dev.orca.bench.measure;

import dev.orca.bench.result.Findings;
import dev.orca.bench.system.Cluster;
import dev.orca.bench.system.CpuSample;
import dev.orca.bench.system.LiveHeap;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What servers cost while they do nothing. */
public final class Footprint {
    private Footprint() {}

    /** Each server's live heap, in megabytes. */
    public static List<Double> heap(Cluster cluster) throws IOException, InterruptedException {
        List<Double> megabytes = new ArrayList<>();
        for (long pid : cluster.pids()) {
            megabytes.add(LiveHeap.megabytes(pid));
        }
        return megabytes;
    }

    /** Measures for {@code length}, after a third of that for flushes and compilers to finish. */
    public static void idleCpu(Cluster cluster, Duration length, Findings findings) throws InterruptedException {
        Thread.sleep(length.toMillis() / 3);
        List<Long> pids = cluster.pids();
        long start = System.nanoTime();
        List<CpuSample> before =
                pids.stream().map(pid -> CpuSample.ofProcesses(List.of(pid))).toList();
        Thread.sleep(length.toMillis());
        double elapsedNanos = System.nanoTime() - start;
        for (int i = 0; i < pids.size(); i++) {
            CpuSample.ofProcesses(List.of(pids.get(i)))
                    .since(before.get(i))
                    .ifPresent(used -> findings.idleCpuPercent().add(100.0 * used.toNanos() / elapsedNanos));
        }
    }
}
