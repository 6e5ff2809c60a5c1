package dev.orca.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperatingTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Test
    void anOperatorSeesTheLoadMovesTheLeadAndReplacesADeadServer() throws Exception {
        try (Ensemble ensemble =
                        Ensemble.builder().mode(Mode.LINEARIZABLE).spares(1).start();
                Writer writer = new Writer(ensemble.connect())) {
            ensemble.awaitMode(Mode.LINEARIZABLE);
            Server leader = ensemble.awaitLeader();
            Server home = ensemble.followers().get(0);
            Server doomed = ensemble.followers().get(1);
            Server spare = ensemble.server(4);
            String local = "--config=" + home.configFile();
            String anonymous = "--server=" + home.address();

            JsonNode top = new ObjectMapper()
                    .readTree(Orca.run("top", local, "--json", "--interval", 1).assertExit(0));
            assertThat(top.get("servers")).hasSize(3);
            assertThat(top.at("/paths/0/path").asText()).isEqualTo("/busy");
            assertThat(top.at("/clients/0/session").asText()).isEqualTo("0x" + Long.toHexString(writer.session()));
            assertThat(Orca.run("du", anonymous, "--by-count", "--limit", 1).assertExit(0))
                    .containsPattern("3 +/zookeeper\n")
                    .doesNotContain("/busy");

            assertThat(Orca.run("leader", anonymous, "--to", home.id()).assertExit(1))
                    .contains("not allowed");
            assertThat(Orca.run("member", "remove", doomed.id(), anonymous).assertExit(1))
                    .contains("not allowed");
            assertThat(Orca.run("leader", anonymous).assertExit(0)).startsWith("Server " + leader.id() + " leads");
            Orca.run("leader", local, "--to", doomed.id()).assertExit(0);
            assertThat(doomed.role()).isEqualTo(Role.LEADER);

            doomed.kill();
            ensemble.awaitLeader(List.of(home, leader));
            ensemble.awaitServing(List.of(home, leader));
            assertThat(Orca.run("leader", local, "--to", doomed.id()).assertExit(1))
                    .contains("is not serving");
            assertThat(Orca.run("member", "remove", leader.id(), local).assertExit(1))
                    .contains("would cost the quorum");
            assertThat(Orca.run("member", "replace", doomed.id(), spare.voterSpec(), local, "--wait", 0)
                            .assertExit(1))
                    .contains("has no vote");
            assertThat(Orca.run("member", "list", anonymous).assertExit(0))
                    .containsPattern("4 +observer +down")
                    .contains("no more may fail");

            spare.start();
            assertThat(Orca.run("member", "replace", doomed.id(), spare.voterSpec(), local)
                            .assertExit(0))
                    .contains("3 of 3 voters are serving");
            assertThat(spare.role()).isEqualTo(Role.FOLLOWER);
            leader.kill();
            ensemble.awaitServing(List.of(home, spare));
            writer.assertKeptOn(spare);
        }
    }
}
