package dev.orca.server.repair;

import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.server.storage.Storage;
import dev.orca.server.storage.TestServer;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rounds of an empty voter beside servers 1 and 3. */
class ElectionGateTest {
    private final List<Long> expiryOwedAbove = new ArrayList<>();
    private boolean consent;
    private TestServer server;
    private ElectionGate gate;

    @BeforeEach
    void startEmpty(@TempDir Path root) throws IOException {
        InvocationHandler surroundings = (self, method, arguments) -> switch (method.getName()) {
            case "otherVoters", "otherServers" -> Set.of(1L, 3L);
            case "isVoter", "connected" -> true;
            case "acceptsLoss" -> consent;
            case "discards", "foundsByMajority" -> false;
            case "oweSessionExpiry" -> expiryOwedAbove.add((Long) arguments[0]);
            default -> throw new UnsupportedOperationException(method.getName());
        };
        Object both = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Member.class, Wire.class}, surroundings);
        server = new TestServer(root);
        Storage storage = server.storage();
        gate = new ElectionGate(storage, (Member) both, (Wire) both, new Repair(storage, new Lenders()), () -> 0);
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    @Test
    void aNewcomerVotesAgainForASeedThatFailedAfterTakingAnEpoch() throws Exception {
        gate.admitVote(1, true, 50, 0);
        beginRound();
        assertThat(gate.abstains()).isFalse();
        takeRole();

        gate.admitVote(1, true, 50, 1);
        beginRound();

        assertThat(gate.abstains()).isFalse();
    }

    @Test
    void aSeedThatLeadsAndHasNoEpochYetStillHasData() throws Exception {
        gate.admitVote(1, true, 50, 0);
        gate.admitVote(1, false, 50, 0);
        beginRound();

        assertThat(gate.abstains()).isFalse();
    }

    @Test
    void aServerThatHasNotVotedForTheSeedIsNoNewcomerOnceThatHasAnEpoch() throws Exception {
        gate.admitVote(1, true, 50, 0);
        gate.admitVote(1, true, 50, 1);
        beginRound();

        assertThat(gate.abstains()).isTrue();
    }

    @Test
    void aConsentFromBeforeTheStartOwesTheExpiryAboveTheEpochThatIsElected() throws Exception {
        consent = true;
        beginRound();
        gate.admitVote(1, true, zxid(7, 3), 7);
        takeRole();

        assertThat(expiryOwedAbove).last().isEqualTo(7L);
    }

    private void beginRound() throws IOException, InterruptedException {
        gate.prepareRound();
        gate.beginRound();
    }

    private void takeRole() throws IOException {
        assertThat(gate.endRound()).isTrue();
        gate.beforeRole();
    }
}
