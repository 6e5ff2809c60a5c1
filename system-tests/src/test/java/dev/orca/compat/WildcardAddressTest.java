package dev.orca.compat;

import static dev.orca.compat.Nodes.acrossReconnects;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.zookeeper.KeeperException.BadArgumentsException;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.junit.jupiter.api.Test;

/** Each server calls itself 0.0.0.0, since the name that the others use leads elsewhere on its own machine. */
class WildcardAddressTest {
    @Test
    void serversRejoinThroughRestartsAReconfigAndANewLeader() throws Exception {
        try (Rig rig = new Rig(
                        "wildcard",
                        Lineup.CAD,
                        builder -> builder.spares(1).eachServer(WildcardAddressTest::listenOnWildcard));
                Sessions sessions = new Sessions()) {
            rig.server(1).restart();

            Server spare = rig.server(4).start().awaitServing();
            ZooKeeperAdmin admin = sessions.on(rig.server(1));
            String ownLine = ownLines(spare, spare.voterSpec());
            assertThatThrownBy(() -> admin.reconfigure(ownLine, null, null, -1, null))
                    .isInstanceOf(BadArgumentsException.class);
            acrossReconnects(() -> admin.reconfigure(Hosts.named(spare.voterSpec()), null, null, -1, null));

            rig.server(3).restart();
            rig.ensemble.kill(rig.ensemble.servers());
            rig.ensemble.launch(rig.ensemble.servers());
            rig.ensemble.awaitServing();
            assertAllKnowTheNames(rig.ensemble.servers(), sessions);
        }
    }

    @Test
    void aServerKeepsTheAddressOfAZooKeeperLeader() throws Exception {
        try (Rig rig = new Rig(
                        "wildcard",
                        Lineup.ZOOKEEPER_LEADS,
                        builder -> builder.reconfigurable()
                                .eachServer(WildcardAddressTest::listenOnWildcard)
                                .eachServer(server ->
                                        server.setFlavor(server.id() == 3 ? Flavor.ZOOKEEPER : Lineup.CAD.leader())));
                Sessions sessions = new Sessions()) {
            rig.server(1).restart();

            assertAllKnowTheNames(List.of(rig.server(1), rig.server(2)), sessions);
        }
    }

    private static void assertAllKnowTheNames(List<Server> servers, Sessions sessions) throws Exception {
        for (Server server : servers) {
            assertThat(new String(sessions.on(server).getConfig(false, null), UTF_8))
                    .contains("server.1=zk1:", "server.2=zk2:", "server.3=zk3:")
                    .doesNotContain("0.0.0.0");
        }
    }

    private static void listenOnWildcard(Server server) {
        Hosts.useIn(server);
        for (int id = 1; id <= 4; id++) {
            Hosts.add(server, "zk" + id, id == server.id() ? "127.0.1.1" : "127.0.0.1");
        }
        // A later start finds the file as the server has left it.
        server.editConfig(fresh -> {
            try {
                return Files.exists(server.configFile())
                        ? Files.readString(server.configFile())
                        : ownLines(server, fresh);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static String ownLines(Server server, String lines) {
        return Hosts.named(lines).replace("=zk" + server.id(), "=0.0.0.0");
    }
}
