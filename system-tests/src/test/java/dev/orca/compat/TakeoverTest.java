package dev.orca.compat;

import static dev.orca.compat.Nodes.bytes;
import static dev.orca.compat.Nodes.create;
import static dev.orca.compat.Nodes.dump;
import static dev.orca.compat.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Orca takes over the folders and the monitoring of a ZooKeeper 3.9 ensemble that was killed, and hands them back. */
class TakeoverTest {
    private static final int SNAPSHOTS_KEPT = 3;

    private final Sessions sessions = new Sessions();

    static List<Lineup> lineups() {
        return Lineup.orcaByDefault(Lineup.of(Mode.CAD_ASYNC));
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("lineups")
    void keepsTheDataTheMonitoringAndThePurge(Lineup lineup) throws Exception {
        try (sessions;
                Rig rig = new Rig(
                        "takeover-by-" + lineup,
                        Lineup.ZOOKEEPER,
                        builder -> builder.separateLogDir()
                                .config("snapCount", 20)
                                .jvmOptions(Monitoring.JMX_ON_LOOPBACK))) {
            Ensemble ensemble = rig.ensemble;
            create(sessions.on(rig.server(1)), "/app");
            writeUntilSnapshots(ensemble, 2);
            Map<Role, Set<String>> stockNames = monitor(ensemble);
            Map<String, String> data = dump(sessions.on(rig.server(1)), "/app");

            sessions.close();
            ensemble.kill(ensemble.servers());
            startAs(ensemble, lineup.leader(), data);
            writeUntilSnapshots(ensemble, SNAPSHOTS_KEPT + 3);
            monitor(ensemble)
                    .forEach((role, names) -> assertThat(stockNames.get(role))
                            .filteredOn(name -> !names.contains(name))
                            .as("missing on the %s", role)
                            .isEmpty());

            data = dump(sessions.on(rig.server(1)), "/app");
            for (Server server : ensemble.servers()) {
                server.setConfig("autopurge.purgeInterval", 1).setConfig("snapCount", 100_000);
            }
            sessions.close();
            ensemble.stop(ensemble.servers());
            startAs(ensemble, lineup.leader(), data);
            for (Server server : ensemble.servers()) {
                eventually().until(() -> count(server.dataDir(), "snapshot.") == SNAPSHOTS_KEPT);
                assertThat(server.dataLogDir().resolve("version-2/log.100000001"))
                        .doesNotExist();
                assertThat(server.metric("zk_orca_repairs")).isZero();
            }

            sessions.close();
            ensemble.stop(ensemble.servers());
            startAs(ensemble, Flavor.ZOOKEEPER, data);
        }
    }

    private void startAs(Ensemble ensemble, Flavor flavor, Map<String, String> data) throws Exception {
        ensemble.servers().forEach(server -> server.setFlavor(flavor));
        ensemble.start();
        flavor.mode().ifPresent(ensemble::awaitMode);
        for (Server server : ensemble.servers()) {
            assertThat(dump(sessions.on(server), "/app")).isEqualTo(data);
        }
    }

    private void writeUntilSnapshots(Ensemble ensemble, int snapshots) throws Exception {
        ZooKeeper session = sessions.on(ensemble.server(1));
        for (Server server : ensemble.servers()) {
            do {
                String path = create(session, "/app/n", CreateMode.PERSISTENT_SEQUENTIAL);
                session.setData(path, bytes("changed"), 0);
                assertThat(path).as("nodes before %s has its snapshots", server).isLessThan("/app/n0000002000");
            } while (count(server.dataDir(), "snapshot.") < snapshots);
        }
    }

    private Map<Role, Set<String>> monitor(Ensemble ensemble) throws Exception {
        eventually().until(() -> ensemble.awaitLeader().command("mntr").contains("learner_handler_qp_time"));
        Map<Role, Set<String>> names = new EnumMap<>(Role.class);
        for (Server server :
                List.of(ensemble.awaitLeader(), ensemble.followers().get(0))) {
            ZooKeeper session = sessions.on(server);
            String path = create(session, "/app/owner", CreateMode.EPHEMERAL);
            session.getData(path, true, null);
            names.put(server.role(), Monitoring.namesOn(server));
            Monitoring.assertOtherWordsAnswer(server, session.getSessionId(), path);
            session.close();
        }
        return names;
    }

    private static long count(Path folder, String prefix) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("version-2"))) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .count();
        }
    }
}
