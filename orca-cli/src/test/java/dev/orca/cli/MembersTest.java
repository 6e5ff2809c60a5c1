package dev.orca.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MembersTest {
    @Test
    void growsToFiveAndShrinksByItsLeader() throws Exception {
        try (Ensemble ensemble = Ensemble.builder().mode(Mode.CAD).spares(2).start();
                Writer writer = new Writer(ensemble.connect())) {
            Server leader = ensemble.awaitLeader();
            Server home = ensemble.followers().get(0);
            String local = "--config=" + home.configFile();
            Server fourth = ensemble.server(4).start();
            Server fifth = ensemble.server(5).setConfig("orca.mode", "stock").start();

            assertThat(Orca.run("member", "add", fourth.voterSpec(), local).assertExit(0))
                    .containsSubsequence("4 is an observer", "4 has caught up", "4 is a voter");
            assertThat(Orca.run("member", "add", fifth.voterSpec(), local).assertExit(1))
                    .contains("has mode stock");
            fifth.setConfig("orca.mode", "cad").restart();
            // As when a replacement under the same id is run again.
            assertThat(Orca.run("member", "replace", 5, fifth.voterSpec(), local)
                            .assertExit(0))
                    .contains("2 more may fail");
            assertThat(Orca.run("member", "add", fifth.voterSpec().replace("server.5", "6"), local)
                            .assertExit(1))
                    .contains("one of those addresses");

            Orca.run("member", "remove", leader.id(), local).assertExit(0);
            leader.stop();
            assertThat(Orca.run("member", "list", local, "--json").assertExit(0))
                    .doesNotContain("server." + leader.id());
            writer.assertKeptOn(fifth);
        }
    }

    @Test
    void withoutReconfigThePrintedStepsWork() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                        .mode(Mode.LINEARIZABLE)
                        .spares(1)
                        .config("reconfigEnabled", false)
                        .start();
                Writer writer = new Writer(ensemble.connect())) {
            Server leader = ensemble.awaitLeader();
            Server spare = ensemble.server(4);
            List<Server> order = new ArrayList<>(ensemble.followers());
            order.add(leader);
            String all = "--server=" + leader.address();

            assertThat(Orca.run("member", "add", spare.voterSpec(), all).assertExit(1))
                    .contains(
                            spare.voterSpec(),
                            order.stream().map(Server::id).toList().toString(),
                            "nothing was changed");
            spare.editConfig(text -> text.replace(spare.observerSpec(), spare.voterSpec()))
                    .start()
                    .awaitServing();
            for (Server server : order) {
                server.editConfig(text -> text + spare.voterSpec() + "\n").restart();
                server.awaitServing();
            }
            ensemble.awaitServing(ensemble.servers());
            assertThat(Orca.run("member", "list", all).assertExit(0)).contains("4 of 4 voters");

            Server leaving = order.remove(0);
            assertThat(Orca.run("member", "remove", leaving.id(), all).assertExit(1))
                    .contains("Stop server " + leaving.id());
            leaving.stop();
            order.add(spare);
            for (Server server : order) {
                server.editConfig(text -> (text.replace(spare.observerSpec() + "\n", "") + spare.voterSpec() + "\n")
                                .replace(leaving.voterSpec(), ""))
                        .restart();
                server.awaitServing();
            }
            ensemble.awaitServing(order);
            assertThat(Orca.run("member", "list", all).assertExit(0)).contains("3 of 3 voters");
            writer.assertKeptOn(spare);
        }
    }
}
