package dev.orca.bench.measure;

import dev.orca.bench.load.ClosedLoop;
import dev.orca.bench.load.FixedRate;
import dev.orca.bench.load.OperationSource;
import dev.orca.bench.load.Tally;
import dev.orca.bench.result.Findings;
import dev.orca.bench.result.Load;
import dev.orca.bench.result.Run;
import dev.orca.bench.result.Run.Latency;
import dev.orca.bench.store.Store;
import dev.orca.bench.system.Cluster;
import dev.orca.bench.system.CpuSample;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Clients on a cluster, and the findings into which their errors go. */
public record Session(Cluster cluster, List<Store> clients, Findings findings) {
    private static final List<Long> DRIVER = List.of(ProcessHandle.current().pid());

    /** Drives one load from idle to idle. The costly observations stay outside the timed part. */
    Run run(Task task, Duration length, boolean secondPass) throws IOException, InterruptedException {
        Load load = task.load();
        OperationSource source = cluster.dataset().operations(task.workload(), load.readFirst());
        Tally tally = new Tally();
        List<Long> servers = cluster.pids();
        List<Long> everyone = Stream.concat(servers.stream(), DRIVER.stream()).toList();
        CpuSample compilersBefore = CpuSample.ofCompilers(everyone);
        CpuSample coresBefore = CpuSample.ofCores(servers);
        CpuSample serversBefore = CpuSample.ofProcesses(servers);
        CpuSample driverBefore = CpuSample.ofProcesses(DRIVER);

        long start = System.nanoTime();
        drive(load, length, source, tally);
        double seconds = (System.nanoTime() - start) / 1e9;

        Duration driverCpu = CpuSample.ofProcesses(DRIVER).since(driverBefore).orElse(Duration.ZERO);
        Optional<Duration> serverCpu = CpuSample.ofProcesses(servers).since(serversBefore);
        Optional<Duration> compilerCpu = CpuSample.ofCompilers(everyone).since(compilersBefore);
        double allCpuNanos =
                Math.max(1, driverCpu.plus(serverCpu.orElse(Duration.ZERO)).toNanos());
        long operations = tally.operations();
        cluster.checkAlive();
        findings.addErrors(tally.errors());
        return new Run(
                load,
                secondPass,
                seconds,
                operations,
                operations / seconds,
                Latency.of(tally.latency()),
                Latency.of(tally.readLatency()),
                Latency.of(tally.writeLatency()),
                serverCpu.map(cpu -> microsPer(cpu, operations)).orElse(null),
                CpuSample.ofCores(servers)
                        .mostSince(coresBefore)
                        .map(cpu -> microsPer(cpu, operations))
                        .orElse(null),
                microsPer(driverCpu, operations),
                compilerCpu.map(cpu -> cpu.toNanos() / allCpuNanos).orElse(null),
                null,
                tally.missedInserts(),
                tally.errors());
    }

    private void drive(Load load, Duration length, OperationSource source, Tally tally) throws InterruptedException {
        if (!load.closedLoop()) {
            FixedRate.run(clients, load.perSecond(), length, source, tally);
            return;
        }
        ClosedLoop loop = ClosedLoop.start(clients, load.inFlight(), source, tally);
        try {
            TimeUnit.NANOSECONDS.sleep(length.toNanos());
        } finally {
            loop.stop();
        }
    }

    private static double microsPer(Duration cpu, long operations) {
        return cpu.toNanos() / 1e3 / Math.max(1, operations);
    }
}
