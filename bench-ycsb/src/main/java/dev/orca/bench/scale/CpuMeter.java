package dev.orca.bench.scale;

import dev.orca.bench.system.CpuSample;
import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.List;

/** One server's CPU time from now on, without what its JIT compilers take. */
final class CpuMeter {
    private final List<Long> pid;
    private final CpuSample all;
    private final CpuSample compilers;

    CpuMeter(Server server) {
        pid = List.of(server.pid());
        all = CpuSample.ofProcesses(pid);
        compilers = CpuSample.ofCompilers(pid);
    }

    double seconds() {
        Duration used = CpuSample.ofProcesses(pid).since(all).orElse(Duration.ZERO);
        Duration compiling = CpuSample.ofCompilers(pid).since(compilers).orElse(Duration.ZERO);
        return Math.max(0, used.minus(compiling).toNanos() / 1e9);
    }
}
