package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import dev.orca.saucr.Standing.Found;
import dev.orca.server.recovery.LossConsent;
import dev.orca.server.recovery.MarkerFile;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** With saucr writes, servers crash in fast mode under load, and no acknowledged write is lost silently. */
@ParameterizedClass
@MethodSource("ensembles")
class SaucrCrashTest {
    static final Duration GAP = Duration.ofMillis(50);

    private static Cluster cluster;
    private static Ensemble ensemble;

    @Parameter(0)
    int voters;

    @Parameter(1)
    String mode;

    private Server leader;
    private List<Server> followers;

    static Stream<Arguments> ensembles() {
        return Stream.of(Arguments.of(3, "linearizable"), Arguments.of(5, "saucr"))
                .limit(Boolean.getBoolean("all-tests") ? 2 : 1);
    }

    /** With no background flush, only the protocol can save a write. */
    @BeforeParameterizedClassInvocation
    static void start(int voters, String mode) throws IOException {
        cluster = new Cluster(
                "crash",
                Flavor.named(mode),
                builder -> builder.voters(voters).config("orca.flushIntervalMs", 3_600_000));
        ensemble = cluster.ensemble;
    }

    @AfterParameterizedClassInvocation
    static void close() {
        cluster.close();
    }

    @BeforeEach
    void heal() {
        leader = cluster.heal();
        followers = ensemble.followers();
    }

    @Test
    void powerCutsInTurnLeaderFirst() {
        List<Server> order = new ArrayList<>(followers);
        order.add(0, leader);
        WriteLoad load = loadInFastMode(ensemble.servers());

        ensemble.powerCut(order, GAP);

        assertComesBackWithEverything(load);
    }

    @Test
    void powerCutsInTurnLeaderLast() {
        List<Server> order = new ArrayList<>(followers);
        order.add(leader);
        WriteLoad load = loadInFastMode(ensemble.servers());

        ensemble.powerCut(order, GAP);

        assertComesBackWithEverything(load);
    }

    @Test
    void sigtermOfAllLeavesCleanMarkersAndNothingUnforced() {
        WriteLoad load = loadInFastMode(ensemble.servers());

        ensemble.stop(ensemble.servers());
        assertThat(ensemble.servers()).noneMatch(SaucrCrashTest::isMarked);
        ensemble.powerCut(ensemble.servers());

        assertComesBackWithEverything(load);
    }

    @Test
    void aPowerCutOfAllAfterAnIdleSpell() {
        WriteLoad load = loadInFastMode(ensemble.servers());
        load.stopAndWait();

        cutPowerOnceIdle();

        assertComesBackWithEverything(load);
    }

    /** What the killed processes left in the page cache must be forced by their successors. */
    @Test
    void killOfAllThenARestartThenAPowerCut() {
        WriteLoad load = loadInFastMode(ensemble.servers());

        ensemble.kill(ensemble.servers());
        assertComesBackWithEverything(load);
        cutPowerOnceIdle();

        assertComesBackWithEverything(load);
    }

    /** Writes that go on while the disks hang show that a fast quorum has its markers set, and cannot clear them. */
    @Test
    void aPowerCutOfAllAtOnceWaitsForAnOperatorToAcceptTheLoss() throws IOException {
        WriteLoad load = loadInFastMode(ensemble.servers());
        Client before = cluster.on(leader);
        eventually().until(() -> {
            cluster.releaseDisks();
            load.awaitMore(20);
            cluster.hangDisks();
            return load.advancesWithin(Duration.ofSeconds(2), 20);
        });

        ensemble.powerCut(ensemble.servers());
        load.stop();
        cluster.releaseDisks();
        ensemble.launch(ensemble.servers());

        for (Server server : ensemble.servers()) {
            eventually().until(() -> server.mntr().containsKey("zk_orca_waiting"));
            assertThat(server.mntr().get("zk_orca_waiting")).contains("orca recover");
            eventually().until(() -> server.log().contains("orca recover"));
        }
        assertThat(ensemble.servers())
                .noneMatch(server -> server.role().isServing())
                .filteredOn(server -> server.metric("zk_orca_recovering") == 1)
                .hasSizeGreaterThanOrEqualTo(voters / 2 + 2);

        for (Server server : ensemble.servers()) {
            LossConsent.grant(server.dataDir());
        }
        Server newLeader = cluster.heal();

        assertThat(before.awaitConnectedOrExpired())
                .as("a session outlived the loss")
                .isFalse();
        cluster.on(newLeader).create(cluster.newPath(), "").ok();
    }

    @Test
    void aGarbledMarkerMakesAServerRecoveringUntilItHasSynced() throws IOException {
        Server server = followers.get(0);
        server.stop();
        Files.writeString(server.dataDir().resolve("orca/marker"), "neither set nor clear");
        server.disk().sync();

        server.start().awaitServing();

        assertThat(server.log()).contains("This server is recovering");
        eventually().until(() -> server.metric("zk_orca_recovering") == 0);
    }

    @Test
    void losingAndRegainingServersFailsNoRequestOnTheSurvivors() {
        List<Server> lost = followers.subList(0, voters / 2);
        List<Server> survivors = new ArrayList<>(ensemble.servers());
        survivors.removeAll(lost);
        WriteLoad load = loadInFastMode(survivors);

        ensemble.powerCut(lost);
        cluster.awaitSaucrState(leader, "slow");
        load.awaitMore(50);
        ensemble.start();
        cluster.awaitSaucrState(leader, "fast");
        load.awaitMore(50).stopAndWait();

        assertThat(load.errors()).isEmpty();
        assertThat(load.missingOn(lost.get(0))).isEmpty();
    }

    private WriteLoad loadInFastMode(List<Server> servers) {
        WriteLoad load = new WriteLoad(cluster, servers);
        cluster.awaitFastMode(leader);
        eventually()
                .alias("every marker set")
                .until(() -> ensemble.servers().stream().allMatch(SaucrCrashTest::isMarked));
        return load.awaitMore(100);
    }

    /** Looks again with the servers frozen, since the write that opens an epoch may yet set a marker. */
    private static void cutPowerOnceIdle() {
        eventually().alias("every marker clear").until(() -> {
            ensemble.servers().forEach(Server::resume);
            eventually().until(() -> ensemble.servers().stream().noneMatch(SaucrCrashTest::isMarked));
            ensemble.servers().forEach(Server::pause);
            return ensemble.servers().stream().noneMatch(SaucrCrashTest::isMarked);
        });
        ensemble.powerCut(ensemble.servers());
    }

    private static void assertComesBackWithEverything(WriteLoad load) {
        load.stop();
        cluster.heal();
        for (Server server : ensemble.servers()) {
            assertThat(load.missingOn(server)).as("lost on %s", server).isEmpty();
        }
    }

    private static boolean isMarked(Server server) {
        return !(MarkerFile.inspect(server.dataDir()) instanceof Found.Clear);
    }
}
