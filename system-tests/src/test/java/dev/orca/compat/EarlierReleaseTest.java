package dev.orca.compat;

import static dev.orca.compat.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import dev.orca.saucr.Standing.Found;
import dev.orca.server.recovery.MarkerFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From the unpacked distribution that {@code -Dcompat.release} names to this build. */
@EnabledIfSystemProperty(named = EarlierReleaseTest.RELEASE, matches = ".+")
class EarlierReleaseTest {
    static final String RELEASE = "compat.release";

    @ParameterizedTest
    @ValueSource(strings = {"linearizable", "cad"})
    void rollsUnderLoadAndKeepsEveryWriteAndSession(String name) throws Exception {
        Mode mode = Mode.preset(name).orElseThrow();
        Flavor build = Flavor.orca(mode);
        try (Rig rig = released("roll", mode, builder -> {});
                Sessions sessions = new Sessions();
                Load load = loadOn(rig.ensemble, sessions)) {
            Ensemble ensemble = rig.ensemble;
            Set<Flavor> ledTheOtherKind = new HashSet<>();
            load.awaitProgress();

            // Server 3 leads at first. It goes second, so that the build gets to lead a server of the release.
            for (int id : List.of(2, 3, 1)) {
                rig.server(id).setFlavor(build).restart();
                awaitWork(ensemble, mode, load);
                if (id != 1) {
                    ledTheOtherKind.add(ensemble.awaitLeader().flavor());
                }
                if (id == 3 && !ensemble.awaitLeader().flavor().equals(build)) {
                    Server lastReleased = rig.server(1);
                    lastReleased.stop();
                    ensemble.awaitLeader(ensemble.running());
                    lastReleased.start();
                    awaitWork(ensemble, mode, load);
                    ledTheOtherKind.add(ensemble.awaitLeader().flavor());
                }
            }

            assertThat(ledTheOtherKind).hasSize(2);
            assertAllKept(ensemble, sessions, load);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"linearizable", "cad"})
    void opensFoldersThatWereLeftByAKillUnderLoad(String name) throws Exception {
        Mode mode = Mode.preset(name).orElseThrow();
        try (Rig rig = released("kill", mode, EarlierReleaseTest::stayFastOnABusyMachine);
                Sessions sessions = new Sessions();
                Load load = loadOn(rig.ensemble, sessions)) {
            Ensemble ensemble = rig.ensemble;
            eventually().until(() -> ensemble.awaitLeader().metric("zk_znode_count") > 300);
            if (mode.equals(Mode.LINEARIZABLE)) {
                eventually().until(() -> ensemble.servers().stream().allMatch(EarlierReleaseTest::hasMarkerSet));
            }
            ensemble.kill(ensemble.servers());
            if (mode.equals(Mode.LINEARIZABLE)) {
                assertThat(ensemble.servers()).allMatch(EarlierReleaseTest::hasMarkerSet);
            }

            // Alone, a server has nobody to heal it or to vouch for it.
            for (Server server : ensemble.servers()) {
                server.setFlavor(Flavor.orca(mode)).start();
                eventually()
                        .untilAsserted(() -> assertThat(server.mntr())
                                .containsEntry("zk_orca_recovering", "0")
                                .containsEntry("zk_orca_repairs", "0")
                                .doesNotContainKey("zk_orca_waiting")
                                .hasEntrySatisfying(
                                        "zk_orca_applied_zxid",
                                        zxid -> assertThat(Long.parseLong(zxid)).isGreaterThan(1L << 32)));
                server.stop();
            }
            ensemble.start();
            awaitWork(ensemble, mode, load);

            assertAllKept(ensemble, sessions, load);
        }
    }

    private static Rig released(String name, Mode mode, Consumer<EnsembleBuilder> adjust) throws Exception {
        Flavor release = Flavor.release(mode, Path.of(System.getProperty(RELEASE)));
        return new Rig(
                "release-" + name,
                Lineup.of(mode),
                builder -> adjust.accept(
                        builder.config("snapCount", 200).eachServer(server -> server.setFlavor(release))));
    }

    private static void stayFastOnABusyMachine(EnsembleBuilder builder) {
        builder.config("orca.heartbeatMs", 1000).config("orca.leaseMs", 4000).config("orca.removalMs", 5000);
    }

    /** Some writers stay with one server, and others take their session elsewhere. */
    private static Load loadOn(Ensemble ensemble, Sessions sessions) throws Exception {
        List<ZooKeeper> writers = new ArrayList<>();
        for (Server server : ensemble.servers()) {
            writers.add(sessions.on(server));
            writers.add(sessions.on(ensemble.connectString()));
        }
        return new Load(writers);
    }

    private static boolean hasMarkerSet(Server server) {
        return MarkerFile.inspect(server.dataDir()) instanceof Found.Set;
    }

    private static void awaitWork(Ensemble ensemble, Mode mode, Load load) throws Exception {
        ensemble.awaitServing();
        ensemble.awaitMode(mode);
        load.awaitProgress();
    }

    private static void assertAllKept(Ensemble ensemble, Sessions sessions, Load load) throws Exception {
        for (Server server : ensemble.servers()) {
            load.assertAllKept(sessions.on(server));
            assertThat(server.mntr())
                    .containsEntry("zk_digest_mismatches_count", "0")
                    .containsEntry("zk_orca_repairs", "0");
        }
    }
}
