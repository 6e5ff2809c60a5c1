package dev.orca.compat;

import static dev.orca.compat.Nodes.create;
import static dev.orca.compat.Nodes.latest;
import static dev.orca.compat.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RollingRestartTest {
    /** Far longer than the test waits for anything. */
    private static final Duration REMOVAL = Duration.ofHours(1);

    static List<Lineup> lineups() {
        return Lineup.orcaByDefault(Lineup.of(Mode.LINEARIZABLE));
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("lineups")
    void nobodyWaitsARemovalTimeForAFollowerOrALeaderThatGotSigterm(Lineup lineup) throws Exception {
        try (Rig rig = new Rig(
                        "restart",
                        lineup,
                        builder -> builder.config("orca.removalMs", REMOVAL.toMillis())
                                .config("orca.leaseMs", REMOVAL.dividedBy(2).toMillis()));
                Sessions sessions = new Sessions()) {
            for (Server server : List.of(rig.server(1), rig.server(3))) {
                rig.ensemble.start();
                if (lineup.mode().orElseThrow().leased()) {
                    eventually().until(() -> server.metric("zk_orca_active_member") == 1);
                }

                server.stop();

                rig.ensemble.awaitServing();
                String path = create(sessions.on(rig.server(2)), "/without" + server.id());
                assertThat(latest(sessions.on(rig.server(2)), path)).isEqualTo(path);
            }
        }
    }
}
