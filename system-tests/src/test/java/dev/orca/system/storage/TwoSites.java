package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Server;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.proto.ConnectRequest;

/** Two data voters and a witness, and the steps that the tests of witnesses share. */
final class TwoSites implements AutoCloseable {
    final Ensemble ensemble;
    final Ledger ledger;
    final Server witness;

    TwoSites(EnsembleBuilder builder) {
        ensemble = builder.voters(2)
                .witnesses(1)
                .config("fastleader.maxNotificationInterval", 1000)
                .timeout(Ledger.PATIENCE)
                .start();
        ledger = new Ledger(ensemble);
        witness = ensemble.server(3);
    }

    /** Leaves the witness as the only running server, with writes that the one returned lacks. */
    Server leaveWritesWithTheWitness() throws Exception {
        ledger.write(3);
        Server leader = ensemble.awaitLeader();
        Server behind = other(leader);
        behind.kill();
        ledger.write(leader, 3);
        leader.kill();
        return behind;
    }

    void assertBorrows() throws Exception {
        Server behind = leaveWritesWithTheWitness();
        behind.start();
        ledger.assertHeldByAll();
        assertThat(behind.log()).contains("records from witness 3");
    }

    Server other(Server dataVoter) {
        return ensemble.server(3 - dataVoter.id());
    }

    /** The witness closes the connection without a byte in reply. */
    void assertTurnsAway(boolean readOnly) throws IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        new ConnectRequest(0, 0, 30_000, 0, new byte[16], readOnly)
                .serialize(BinaryOutputArchive.getArchive(request), "");
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), witness.clientPort())) {
            socket.setSoTimeout((int) Ledger.PATIENCE.toMillis());
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            out.writeInt(request.size());
            request.writeTo(out);
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Override
    public void close() {
        ensemble.close();
    }
}
