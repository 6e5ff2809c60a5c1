package dev.orca.compat;

import static dev.orca.compat.Rig.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PendingReconfigTest {
    static List<Lineup> lineups() {
        return Lineup.orcaByDefault(Lineup.CAD);
    }

    /** The joiner is then in a later round of the election than they are, and they need its vote. */
    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("lineups")
    void votersThatRestartElectALeaderWithAJoinerThatStayedUp(Lineup lineup) throws Exception {
        try (Rig rig = new Rig("reconfig-pending", lineup, builder -> builder.spares(1));
                Sessions sessions = new Sessions()) {
            Server joiner = rig.server(4).start().awaitServing();
            List<Server> restarted = List.of(rig.server(1), rig.server(2));
            Nodes.create(sessions.on(joiner), "/before");
            long last = joiner.metric("zk_orca_applied_zxid");
            eventually()
                    .until(() -> restarted.stream().allMatch(voter -> voter.metric("zk_orca_persisted_zxid") >= last));

            rig.ensemble.kill(List.of(rig.server(1), rig.server(2), rig.server(3)));
            eventually().until(() -> joiner.role() != Role.FOLLOWER);
            String proposed =
                    rig.ensemble.servers().stream().map(Server::voterSpec).collect(joining("\n"));
            for (Server voter : restarted) {
                Path next = voter.configFile().resolveSibling("zoo.cfg.dynamic.next");
                Files.writeString(next, proposed + "\nversion=200000000\n");
            }
            rig.ensemble.launch(restarted);

            rig.ensemble.awaitServing();
            assertThat(Nodes.latest(sessions.on(joiner), "/before")).isEqualTo("/before");
            assertThat(Nodes.latest(sessions.on(joiner), "/zookeeper/config")).contains(joiner.voterSpec());
        }
    }
}
