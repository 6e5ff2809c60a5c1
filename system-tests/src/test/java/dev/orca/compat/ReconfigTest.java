package dev.orca.compat;

import static dev.orca.compat.Nodes.acrossReconnects;
import static dev.orca.compat.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReconfigTest {
    static List<Lineup> lineups() {
        return Lineup.byDefault(Lineup.CAD);
    }

    @ParameterizedTest
    @MethodSource("lineups")
    void replacesVotersAndTheLeaderUnderLoad(Lineup lineup) throws Exception {
        try (Rig rig = new Rig(
                        "reconfig", lineup, builder -> builder.observers(1).spares(1));
                Sessions sessions = new Sessions();
                Load load = new Load(List.of(sessions.on(rig.server(2)), sessions.on(rig.server(4))))) {
            ZooKeeperAdmin admin = sessions.on(rig.server(2));
            Server observer = rig.server(4);
            Server spare = rig.server(5);

            spare.start().awaitServing();
            reconfigure(admin, spare.voterSpec(), null);
            load.awaitProgress();

            reconfigure(admin, observer.voterSpec(), null);
            eventually().until(() -> observer.role() == Role.FOLLOWER);
            load.awaitProgress();

            reconfigure(admin, null, "1");
            rig.server(1).stop();
            load.awaitProgress();

            assertThat(rig.ensemble.awaitLeader().id()).isEqualTo(3);
            reconfigure(admin, null, "3");
            List<Server> voters = List.of(rig.server(2), observer, spare);
            rig.ensemble.awaitLeader(voters);
            eventually().until(() -> rig.server(3).role() == Role.FOLLOWER);
            assertThat(rig.server(3).metric("zk_unrecoverable_error_count")).isZero();
            rig.server(3).stop();
            load.awaitProgress();

            lineup.mode().ifPresent(rig.ensemble::awaitMode);
            spare.restart();
            rig.ensemble.awaitServing();
            load.awaitProgress();
            for (Server voter : voters) {
                ZooKeeper reader = sessions.on(voter);
                load.assertAllKept(reader);
                assertThat(new String(reader.getConfig(false, null), UTF_8).lines())
                        .filteredOn(line -> line.startsWith("server."))
                        .containsExactlyInAnyOrderElementsOf(
                                voters.stream().map(Server::voterSpec).toList());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("lineups")
    void finishesAnInterruptedReconfigThatNeedsAnObserver(Lineup lineup) throws Exception {
        try (Rig rig = new Rig(
                        "reconfig-cut-short",
                        lineup,
                        builder -> builder.observers(1).reconfigurable());
                Sessions sessions = new Sessions()) {
            Nodes.create(sessions.on(rig.server(3)), "/before");
            Nodes.latest(sessions.on(rig.server(4)), "/before");
            List<Server> survivors = rig.ensemble.servers().subList(1, 4);
            rig.ensemble.stop(rig.ensemble.servers());
            String proposed =
                    rig.ensemble.servers().stream().map(Server::voterSpec).collect(joining("\n"));
            for (Server server : survivors) {
                Path next = server.configFile().resolveSibling("zoo.cfg.dynamic.next");
                Files.writeString(next, proposed + "\nversion=200000000\n");
            }

            rig.ensemble.launch(survivors);

            eventually().until(() -> rig.server(4).role() == Role.FOLLOWER);
            assertThat(Nodes.latest(sessions.on(rig.server(4)), "/before")).isEqualTo("/before");
        }
    }

    private static void reconfigure(ZooKeeperAdmin admin, String joining, String leaving) throws Exception {
        acrossReconnects(() -> admin.reconfigure(joining, leaving, null, -1, null));
    }
}
