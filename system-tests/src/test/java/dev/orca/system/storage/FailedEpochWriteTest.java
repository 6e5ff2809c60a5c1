package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;
import org.apache.zookeeper.util.ServiceUtils;
import org.junit.jupiter.api.Test;

/** A folder in the place of the temporary file makes one write fail, and leaves the rest of the disk in order. */
class FailedEpochWriteTest {
    private static final String FAILED = "Stopping, because a write to disk failed";

    @Test
    void theServerExitsAndRejoinsAtItsNextStart() throws Exception {
        try (Ensemble ensemble = builder().start()) {
            Ledger ledger = new Ledger(ensemble);
            ledger.write(3);
            Server victim = ensemble.followers().get(0);
            Path obstacle = obstruct(victim);

            restartLeader(ensemble);

            await().atMost(Ledger.PATIENCE).until(() -> !victim.isRunning());
            assertThat(victim.log()).contains(FAILED, "acceptedEpoch");
            Files.delete(obstacle);
            victim.start().awaitServing();
            ledger.assertHeldByAll();
        }
    }

    @Test
    void aServerThatMayNotExitShutsDown() throws Exception {
        try (Ensemble ensemble = builder()
                .jvmOptions("-cp", System.getProperty("java.class.path"), NeverExiting.class.getName())
                .start()) {
            Server victim = ensemble.followers().get(0);
            List<Server> others = ensemble.servers().stream()
                    .filter(server -> server != victim)
                    .toList();
            Path obstacle = obstruct(victim);

            restartLeader(ensemble);
            await().atMost(Ledger.PATIENCE).until(() -> victim.log().contains(FAILED));
            Files.delete(obstacle);
            Files.delete(obstacle.getParent());

            await().atMost(Ledger.PATIENCE)
                    .until(() -> victim.role().isServing() || victim.log().contains(NeverExiting.ENDED));
            ensemble.awaitServing(others);
            assertThat(victim.role()).isEqualTo(Role.UNREACHABLE);
            assertThat(victim.isRunning()).isTrue();
        }
    }

    private static EnsembleBuilder builder() {
        return Ensemble.builder().mode(Mode.STOCK).timeout(Ledger.PATIENCE);
    }

    private static Path obstruct(Server server) throws IOException {
        return Files.createDirectories(server.dataDir().resolve("version-2/tmp.acceptedEpoch/obstacle"));
    }

    private static void restartLeader(Ensemble ensemble) {
        Server leader = ensemble.awaitLeader();
        leader.stop();
        leader.start();
    }

    /** What an application that embeds ZooKeeper gets from {@code ExitHandler.LOG_ONLY}. */
    public static final class NeverExiting {
        static final String ENDED = "the server has ended, and the application goes on";

        public static void main(String[] arguments) throws InterruptedException {
            ServiceUtils.setSystemExitProcedure(ServiceUtils.LOG_ONLY);
            QuorumPeerMain.main(new String[] {arguments[arguments.length - 1]});
            System.out.println(ENDED);
            Thread.currentThread().join();
        }
    }
}
