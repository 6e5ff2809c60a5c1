package dev.orca.faults.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.History;
import dev.orca.faults.history.Recorder;
import dev.orca.faults.junit.WithEnsemble;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClientsTest {
    @Test
    @WithEnsemble(mode = "stock", servers = 1)
    void aRequestThatIsNeverAnsweredIsAStallAndNoHang(Ensemble ensemble) {
        Server server = ensemble.server(1);
        Recorder recorder = new Recorder();
        Scene scene = new Scene(new Only(server), recorder, "/clients", Duration.ofMillis(300));

        try (Clients clients = Clients.start(scene, List.of(Workload.SET), false)) {
            clients.hurry(true);
            await().until(() -> !recorder.since(0).isEmpty());
            server.pause();
            await().during(Duration.ofMillis(200)).until(ClientsTest::aClientAwaitsAnAnswer);
        }

        History history = recorder.history(new History.Header("stock", 1, 0, 0, List.of(), "1", List.of(), ""));
        assertThat(history.events(Event.Type.STALL))
                .anyMatch(stall -> stall.text().contains("never answered a request"));
    }

    /** A client that only rests waits with a time limit. */
    private static boolean aClientAwaitsAnAnswer() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("faults-client-\\d+"))
                .anyMatch(thread -> thread.getState() == Thread.State.WAITING);
    }

    private record Only(Server server) implements Servers {
        @Override
        public List<Integer> ids() {
            return List.of(1);
        }

        @Override
        public InetSocketAddress address(int id) {
            return new InetSocketAddress(InetAddress.getLoopbackAddress(), server.clientPort());
        }

        @Override
        public boolean serving(int id) {
            return true;
        }

        @Override
        public boolean starting() {
            return false;
        }

        @Override
        public int leader() {
            return 1;
        }

        @Override
        public boolean confirmLeader(int id) {
            return true;
        }
    }
}
