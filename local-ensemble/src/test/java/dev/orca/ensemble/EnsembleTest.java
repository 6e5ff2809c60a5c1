package dev.orca.ensemble;

import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.Mode;
import dev.orca.cad.ReadRule;
import dev.orca.cad.WriteRule;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnsembleTest {
    private static final byte[] DATA = {42};

    @TempDir
    Path folder;

    private static EnsembleBuilder oneUpstreamServer() {
        return Ensemble.builder().voters(1).flavor(Flavor.ZOOKEEPER);
    }

    @Test
    void findsItsDataAgainInAFolderWithAnAwkwardName() throws Exception {
        Path home = folder.resolve("my data = 100% \\ 'here'");
        long pid;
        try (Ensemble ensemble = oneUpstreamServer()
                        .folder(home)
                        .fsyncDelay(Duration.ofMillis(1))
                        .start();
                ZooKeeper client = ensemble.connect()) {
            client.create("/kept", DATA, OPEN_ACL_UNSAFE, PERSISTENT);
            pid = ensemble.server(1).pid();
            assertThatThrownBy(() -> oneUpstreamServer().folder(home).build())
                    .hasMessageEndingWith("is in use by another ensemble");
        }
        assertThat(ProcessHandle.of(pid)).isEmpty();
        assertThatThrownBy(() -> Ensemble.builder().folder(home).build())
                .hasMessageContaining("holds an ensemble of 1 servers, not 3");

        try (Ensemble ensemble =
                        oneUpstreamServer().folder(home).jvm(JvmPreset.PLAIN).start();
                ZooKeeper client = ensemble.connect()) {
            assertThat(client.getData("/kept", false, null)).isEqualTo(DATA);
            assertThat(ensemble.server(1).log()).contains("INFO  [main]");
        }
    }

    @Test
    void aSpareJoinsByReconfigAndStaysAMemberAfterARestart() throws Exception {
        try (Ensemble ensemble = oneUpstreamServer().spares(1).separateLogDir().start()) {
            Server spare = ensemble.spares().get(0).start().awaitServing();
            try (ZooKeeperAdmin admin = ensemble.connect()) {
                admin.reconfigure(List.of(spare.observerSpec()), null, null, -1, null);
            }

            ensemble.stop(ensemble.servers());
            ensemble.launch(ensemble.servers());
            ensemble.awaitServing();

            assertThat(ensemble.server(1).command("conf")).contains(spare.observerSpec());
            assertThat(ensemble.server(1).mntr()).containsEntry("zk_server_state", "leader");
        }
    }

    @Test
    void aServerThatDiesAtStartIsReportedWithTheCause() {
        assertThatThrownBy(() -> oneUpstreamServer().config("syncLimit", "0").start())
                .isInstanceOf(EnsembleException.class)
                .hasMessageStartingWith("server 1 exited with code 2: ")
                .hasMessageContaining("syncLimit is not set")
                .hasMessageNotContaining("\n");
        assertThatThrownBy(() -> oneUpstreamServer().jvmOptions("-XX:+Nonsense").start())
                .hasMessageContaining("Unrecognized VM option 'Nonsense'");
    }

    @Test
    void aTakenPortIsRefused() throws Exception {
        try (ServerSocket taken = new ServerSocket()) {
            taken.bind(Ports.address(0));
            int port = taken.getLocalPort();

            assertThatThrownBy(() -> oneUpstreamServer().firstClientPort(port).start())
                    .hasMessage("port " + port + " on 127.0.0.1 is already in use");
        }
    }

    @Test
    void aPortStaysReservedWhileItsServerIsDown() {
        try (Ensemble idle = oneUpstreamServer().build()) {
            int port = idle.server(1).clientPort();

            assertThatThrownBy(() -> oneUpstreamServer().firstClientPort(port).build())
                    .hasMessageContaining("already in use");
        }
    }

    @Test
    void aFolderThatCannotBeWrittenIsRefused() throws Exception {
        Path underAFile = Files.createFile(folder.resolve("file")).resolve("data");

        assertThatThrownBy(() -> oneUpstreamServer().folder(underAFile).start())
                .isInstanceOf(EnsembleException.class)
                .hasMessageStartingWith("cannot write to " + underAFile);
    }

    @Test
    void aFaultThatWasNotAllowedIsRefusedRatherThanIgnored() {
        try (Ensemble ensemble = oneUpstreamServer().build()) {
            Server server = ensemble.server(1);

            assertThatThrownBy(server::powerCut).hasMessageContaining("Fault.POWER_CUT");
            assertThatThrownBy(server.disk()::fill).hasMessageContaining("Fault.DISK_ERRORS");
            assertThatThrownBy(() -> server.setClockRate(2)).hasMessageContaining("Fault.CLOCK");
            assertThatThrownBy(ensemble::network).hasMessageContaining("Fault.NETWORK");
        }
    }

    @Test
    void upstreamRunsWithoutOrcasServerAndOrcaComesBeforeUpstream() throws Exception {
        List<Path> upstream = ClassPaths.of(Flavor.ZOOKEEPER);
        List<Path> orca = ClassPaths.of(Flavor.orca(Mode.STOCK));

        assertThat(upstream.get(0).getFileName().toString()).matches("zookeeper-[0-9.]+jar");
        assertThat(orca.get(0).toString()).contains("zookeeper-server");
        assertThat(orca).endsWith(upstream.toArray(Path[]::new));
        assertThat(upstream).doesNotContain(orca.get(0));
    }

    @Test
    void flavorsAreFoundByName() {
        assertThat(Flavor.named("cad-async").mode()).contains(Mode.CAD_ASYNC);
        assertThat(Flavor.named("disk+active-set").mode()).contains(new Mode(WriteRule.DISK, ReadRule.ACTIVE_SET));
        assertThat(Flavor.named("zookeeper-nosync")).isEqualTo(Flavor.ZOOKEEPER_NOSYNC);
        assertThatThrownBy(() -> Flavor.named("fast")).hasMessageContainingAll("'fast'", "linearizable");
    }
}
