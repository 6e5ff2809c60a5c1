package dev.orca.cli.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The judgements that a real ensemble seldom holds still for. */
class EnsembleStatusTest {
    private static final String FOLLOWER = "zk_server_state\tfollower\n";

    private static ServerStatus server(String address, String mntr) {
        return ServerStatus.parse(Endpoint.parse(address), mntr);
    }

    private static ServerStatus leader(int syncedFollowers) {
        return server("a", "zk_server_state\tleader\nzk_quorum_size\t3.0\nzk_synced_followers\t" + syncedFollowers);
    }

    private static boolean firstIsSafeToStop(ServerStatus... servers) {
        return new EnsembleStatus(List.of(servers)).safeToStop(servers[0]).yes();
    }

    @Test
    void onlyIntactVotersThatTheLeaderStillHasKeepAQuorum() {
        ServerStatus follower = server("b", FOLLOWER);

        assertThat(firstIsSafeToStop(leader(2), follower, server("c", FOLLOWER)))
                .isTrue();
        assertThat(firstIsSafeToStop(leader(1), follower, server("c", FOLLOWER)))
                .isFalse();
        assertThat(firstIsSafeToStop(leader(2), follower)).isFalse();
        assertThat(firstIsSafeToStop(leader(2), follower, server("c", "zk_server_state\tobserver")))
                .isFalse();
        assertThat(firstIsSafeToStop(leader(2), follower, server("c", FOLLOWER + "zk_orca_recovering\t1")))
                .isFalse();
    }

    @Test
    void aServerUnderTwoNamesCountsOnce() {
        String second = FOLLOWER + "zk_orca_server_id\t2";

        assertThat(firstIsSafeToStop(leader(2), server("b", second), server("b.example", second)))
                .isFalse();
        assertThat(firstIsSafeToStop(server("b", second), server("b.example", second), leader(2)))
                .isFalse();
    }

    @Test
    void lagIsCountedOnlyWithinAnEpoch() {
        ServerStatus behind = server("b", "Mode: follower\nZxid: 0x200000003");
        ServerStatus olderEpoch = server("c", "Mode: follower\nZxid: 0x100000009");
        EnsembleStatus status =
                new EnsembleStatus(List.of(server("a", "Mode: leader\nZxid: 0x20000000a"), behind, olderEpoch));

        assertThat(status.lag(behind)).contains(7L);
        assertThat(status.lag(olderEpoch)).isEmpty();
    }

    @Test
    void aDivergedServerIsReadyButAFinding() {
        EnsembleStatus status = new EnsembleStatus(List.of(server("a", FOLLOWER + "zk_orca_diverged\tit differs")));

        assertThat(status.ready().yes()).isTrue();
        assertThat(status.healthy().yes()).isFalse();
        assertThat(status.notes()).containsExactly("a:2181: it differs");
    }

    @Test
    void anotherKindOfServerIsNotAlive() {
        assertThat(server("a", "HTTP/1.1 400 Bad Request\nServer: web").alive()).isFalse();
    }

    @Test
    void connectStringsAreReadAsClientsWriteThem() {
        assertThat(Endpoint.parseAll("zk1, [::1]:2182,2183/app"))
                .map(Endpoint::toString)
                .containsExactly("zk1:2181", "[::1]:2182", "127.0.0.1:2183");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "zk1:", "zk1:0", "zk1:70000", "zk1:port", "a:1:2", "http://zk1:2181"})
    void aBadConnectStringIsRefused(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Endpoint.parseAll(text));
    }
}
