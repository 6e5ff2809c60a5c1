package dev.orca.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.bench.ycsb.ZooKeeperBinding;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import site.ycsb.ByteIterator;
import site.ycsb.Status;
import site.ycsb.StringByteIterator;

/** {@code --connect} and the YCSB binding, on a server that is not theirs. */
@Timeout(300)
class ExistingEnsembleTest {
    private static final String SHORT = "--clients 2 --runs 1 --warm-up 0 ";

    private static Ensemble ensemble;
    private static ZooKeeper owner;

    @BeforeAll
    static void start() {
        ensemble = Ensemble.builder().voters(1).flavor(Flavor.ZOOKEEPER_NOSYNC).start();
        owner = ensemble.connect();
    }

    @AfterAll
    static void stop() throws InterruptedException {
        owner.close();
        ensemble.close();
    }

    @Test
    void everyDriverRunsAndOnlyTheOwnersDataRemains() throws Exception {
        String connect = chroot("/clean");
        owner.create("/clean/precious", new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);

        Bench bench = Bench.run(
                SHORT + "--records 1300 --duration 100ms --workloads A,D --read-first --in-flight 1,20 --rate 100",
                "--connect",
                connect);

        assertThat(bench.exitCode()).as(bench.err()).isZero();
        assertThat(bench.out()).contains("A read-first", "D, 20 in flight", "A at 100/s");
        assertThat(owner.getChildren("/clean", false)).containsExactly("precious");
    }

    @Test
    void errorsFailTheRun() throws Exception {
        String connect = chroot("/vandalised");
        onEvent("/vandalised", EventType.NodeDataChanged)
                .thenAccept(path -> owner.delete(path, -1, (code, deleted, context) -> {}, null));

        Bench bench = Bench.run(SHORT + "--records 2 --duration 2 --workloads W", "--connect", connect);

        assertThat(bench.exitCode()).isOne();
        assertThat(bench.out()).containsPattern("FAILED: ensemble had [\\d,]+ errors: NOT_FOUND");
    }

    @Test
    void aTerminatedRunCleansUpToo() throws Exception {
        String connect = chroot("/terminated");
        CompletableFuture<String> updating = onEvent("/terminated", EventType.NodeDataChanged);
        Process bench = java(BenchCommand.class, SHORT + "--records 50 --duration 5m --connect " + connect);
        try {
            CompletableFuture.anyOf(updating, bench.onExit()).get();
            assertThat(updating).isDone();
            bench.toHandle().destroy();
            bench.waitFor();
        } finally {
            bench.destroyForcibly();
        }
        assertThat(owner.getChildren("/terminated", false)).isEmpty();
    }

    @Test
    void ycsbsOwnClientLoadsAndVerifiesThroughTheBinding() throws Exception {
        String common = " -db " + ZooKeeperBinding.class.getName() + " -threads 2"
                + " -p workload=site.ycsb.workloads.CoreWorkload -p recordcount=20 -p operationcount=100"
                + " -p readproportion=0.5 -p updateproportion=0.5 -p dataintegrity=true"
                + " -p zookeeper.connectString=" + chroot("/ycsb");

        assertThat(output(java(site.ycsb.Client.class, "-load" + common))).contains("[INSERT], Return=OK, 20");
        assertThat(output(java(site.ycsb.Client.class, "-t" + common)))
                .contains("[UPDATE], Return=OK", "[VERIFY], Return=OK")
                .doesNotContainPattern("Return=(?!OK)");
    }

    @Test
    void theBindingKeepsFieldsThatAnUpdateLeavesOut() throws Exception {
        ZooKeeperBinding binding = new ZooKeeperBinding();
        Properties properties = new Properties();
        properties.putAll(Map.of("zookeeper.connectString", chroot("/fields"), "table", "t", "fieldcount", "2"));
        binding.setProperties(properties);
        binding.init();
        try {
            Map<String, ByteIterator> result = new HashMap<>();
            binding.insert("t", "k", StringByteIterator.getByteIteratorMap(Map.of("a", "1", "b", "2")));
            binding.update("t", "k", StringByteIterator.getByteIteratorMap(Map.of("b", "3")));
            assertThat(binding.read("t", "k", null, result)).isEqualTo(Status.OK);
            assertThat(StringByteIterator.getStringMap(result)).isEqualTo(Map.of("a", "1", "b", "3"));

            owner.setData("/fields/t/k", new byte[] {1, 0x7f, 0, 0, 0}, -1);
            assertThat(binding.read("t", "k", null, result)).isEqualTo(Status.UNEXPECTED_STATE);
            assertThat(binding.delete("t", "k")).isEqualTo(Status.OK);
            assertThat(binding.read("t", "k", null, result)).isEqualTo(Status.NOT_FOUND);
        } finally {
            binding.cleanup();
        }
    }

    @Test
    void scansListAndRead() throws Exception {
        ScanChecks.assertOn(chroot("/scans"));
    }

    private static String chroot(String path) throws Exception {
        return ensemble.connectString() + owner.create(path, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    /** The path of the first such event below a znode. */
    private static CompletableFuture<String> onEvent(String parent, EventType type) throws Exception {
        CompletableFuture<String> path = new CompletableFuture<>();
        owner.addWatch(
                parent,
                event -> {
                    if (event.getType() == type) {
                        path.complete(event.getPath());
                    }
                },
                AddWatchMode.PERSISTENT_RECURSIVE);
        return path;
    }

    private static Process java(Class<?> main, String arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments.split(" ")));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    private static String output(Process process) throws IOException, InterruptedException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output;
    }
}
