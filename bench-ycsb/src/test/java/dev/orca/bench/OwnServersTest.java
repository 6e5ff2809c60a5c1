package dev.orca.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orca.bench.report.JsonReport;
import dev.orca.bench.result.Findings;
import dev.orca.bench.result.Findings.Moment;
import dev.orca.bench.result.Run;
import dev.orca.bench.system.LocalEtcd;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command on servers that it starts. The runs are far too short to say how fast anything is. */
class OwnServersTest {
    private static final String SMALL = "--servers 3 --clients 3 --records 50 --runs 1 --duration 250ms --warm-up 200ms"
            + " --jvm-option=-XX:TieredStopAtLevel=1 --jvm-option=-XX:+UseSerialGC ";

    @TempDir
    Path folder;

    @AfterEach
    void noProcessIsLeft() {
        assertThat(ProcessHandle.current().descendants().filter(ProcessHandle::isAlive))
                .isEmpty();
    }

    @Test
    void comparesAModeWithABaselineBeforeAndAfter() throws IOException {
        List<Findings> systems =
                measure("--no-etcd --baselines strong --modes cad --workloads W --fsync-ms 20 --three-sites");

        assertThat(systems).extracting(Findings::system).containsExactly("strong", "orca cad");
        assertThat(systems.get(0).runs()).extracting(Run::secondPass).containsExactly(false, true);
        for (Run run : systems.get(0).runs()) {
            assertThat(run.writeLatency().p50Ms()).as("a disk and a round trip").isGreaterThanOrEqualTo(20 + 35);
            assertThat(run.heldShare()).isNull();
        }
        assertThat(systems.get(1).runs()).hasSize(1);
        assertThat(folder.resolve("r.html")).content().contains("Throughput over strong");
    }

    @Test
    void measuresFootprintAndFailures() throws IOException {
        Findings orca = measure("--no-etcd --baselines none --modes linearizable --workloads F --watchers 5"
                        + " --measure throughput,heap,idle,soak,timeline,failover --idle 100ms --soak 150ms")
                .get(0);

        Run run = orca.runs().get(0);
        assertThat(run.operations()).isPositive();
        assertThat(run.serverCpuMicrosPerOp()).isPositive();
        assertThat(run.heldShare()).isNotNull();
        assertThat(orca.heapMb()).hasSize(3).allMatch(megabytes -> megabytes > 1);
        assertThat(orca.idleCpuPercent()).hasSize(3);
        assertThat(orca.soak()).hasSize(3);
        assertThat(orca.timeline()).extracting(Moment::serversUp).containsSubsequence(3, 2, 3);
        assertThat(orca.timeline()).extracting(Moment::saucrState).contains("slow");
        assertThat(orca.failoverMs()).hasSize(1);
    }

    @Test
    void etcdGetsTheSameLoadAndDisk() throws IOException {
        assumeTrue(LocalEtcd.onPath("etcd").isPresent()
                && LocalEtcd.onPath("strace").isPresent());
        List<Run> runs = measure("--etcd --baselines none --modes none --workloads W,C,E --fsync-ms 20")
                .get(0)
                .runs();

        assertThat(runs.get(0).writeLatency().p50Ms()).isGreaterThanOrEqualTo(20);
        assertThat(runs.get(1).readLatency().count()).isPositive();
        assertThat(runs.get(2).readLatency().count()).isPositive();
        assertThat(runs.get(2).missedInserts()).isZero();
    }

    @Test
    void aServerThatCannotStartFailsTheRunWithItsCause() {
        Bench bench = Bench.run("--no-etcd --servers 1 --jvm-option=-XX:+NoSuchFlag --dir", folder);
        assertThat(bench.exitCode()).isOne();
        assertThat(bench.err()).contains("orca bench: server 1 exited");
    }

    private List<Findings> measure(String arguments) throws IOException {
        Path json = folder.resolve("r.json");
        Bench bench = Bench.run(SMALL + arguments, "--dir", folder, "--json", json, "--html", folder.resolve("r.html"));
        assertThat(bench.exitCode()).as(bench.err()).isZero();
        assertThat(Bench.run("--from", json).out()).isEqualTo(bench.out());
        return JsonReport.read(json).comparisons().get(0).systems();
    }
}
