package dev.orca.compat;

import static dev.orca.compat.Nodes.create;
import static dev.orca.compat.Nodes.latest;
import static dev.orca.compat.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What spares the leader, or does without it: observer masters, local sessions and read-only mode. On NIO. */
class EdgeServersTest {
    private final Sessions sessions = new Sessions();

    static List<Lineup> lineups() {
        return Lineup.byDefault(Lineup.CAD);
    }

    @ParameterizedTest
    @MethodSource("lineups")
    void serveAsOnZooKeeper(Lineup lineup) throws Exception {
        // All share one host, so the port is what picks the observer's master.
        int portOfServer2 = ExtraPort.reserve();
        try (sessions;
                Rig rig = new Rig(
                        "edge",
                        lineup,
                        builder -> builder.observers(1)
                                .config("localSessionsEnabled", true)
                                .config("localSessionsUpgradingEnabled", true)
                                .config("serverCnxnFactory", "org.apache.zookeeper.server.NIOServerCnxnFactory")
                                .jvmOptions("-Dreadonlymode.enabled=true")
                                .eachServer(server -> server.setConfig(
                                        "observerMasterPort",
                                        server.id() % 2 == 0 ? portOfServer2 : ExtraPort.reserve())))) {
            for (Server server : rig.ensemble.servers()) {
                sessionIsLocalUntilItsFirstEphemeral(server, rig.server(3));
            }
            observerKeepsUpThroughItsMaster(rig);
            serverWithoutAQuorumOnlyReads(rig);
        }
    }

    private void sessionIsLocalUntilItsFirstEphemeral(Server server, Server leader) throws Exception {
        long before = leader.metric("zk_global_sessions");
        ZooKeeper session = sessions.on(server);
        String path = create(session, "/local" + server.id());
        assertThat(leader.metric("zk_global_sessions")).isEqualTo(before);

        String ephemeral = create(session, path + "/upgraded", CreateMode.EPHEMERAL);
        eventually().until(() -> leader.metric("zk_global_sessions") == before + 1);
        assertThat(session.exists(ephemeral, false).getEphemeralOwner()).isEqualTo(session.getSessionId());

        session.close();
        ZooKeeper witness = sessions.on(leader);
        witness.sync("/");
        assertThat(witness.getChildren(path, false)).isEmpty();
    }

    private void observerKeepsUpThroughItsMaster(Rig rig) throws Exception {
        Server observer = rig.server(4);
        assertThat(rig.server(2).metric("zk_synced_observers")).isOne();
        assertThat(rig.server(3).metric("zk_synced_observers")).isZero();
        ZooKeeper watcher = sessions.on(observer);
        Events events = new Events();
        watcher.exists("/relayed", events);
        create(sessions.on(rig.server(3)), "/relayed");
        events.expect("NodeCreated /relayed");

        try (Load load = new Load(List.of(sessions.on(observer), sessions.on(rig.server(1))))) {
            load.awaitProgress();
            observer.restart();
            load.awaitProgress();
            load.assertAllKept(sessions.on(observer));
        }
    }

    private void serverWithoutAQuorumOnlyReads(Rig rig) throws Exception {
        Server alone = rig.server(1);
        latest(sessions.on(alone), "/relayed");
        sessions.close();
        rig.ensemble.stop(List.of(rig.server(2), rig.server(3), rig.server(4)));
        eventually().until(() -> alone.role() == Role.READ_ONLY);

        ZooKeeper reader = sessions.on(alone.address(), new ZKClientConfig(), true);
        assertThat(alone.command("isro")).isEqualTo("ro");
        assertThat(reader.exists("/relayed", false)).isNotNull();
        assertThatThrownBy(() -> create(reader, "/refused")).isInstanceOf(KeeperException.NotReadOnlyException.class);

        rig.server(2).start();
        rig.ensemble.awaitServing();
        assertThat(alone.command("isro")).isEqualTo("rw");
        create(sessions.on(alone), "/accepted");
        assertThat(latest(sessions.on(rig.server(2)), "/accepted")).isEqualTo("/accepted");
    }
}
