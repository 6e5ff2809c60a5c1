package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.agent.DurableImage;
import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Role;
import dev.orca.ensemble.Server;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.folder.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Cuts the power at the first fsync of a start, then at the second, and so on until the server serves. Each disk that
 * is left is opened with no peer in reach, since peers would heal it and so hide whatever the cut had spoilt.
 */
class InterruptedChangeTest {
    /** What a start finds: why it is fenced or else the empty string, its nodes, and its current epoch. */
    private record State(String fencedFor, Set<String> nodes, long epoch) {}

    @TempDir
    Path scratch;

    private Ensemble ensemble;
    private Ledger ledger;

    @BeforeEach
    void start() {
        ensemble = Ensemble.builder()
                .mode(Mode.STOCK)
                .allow(Fault.POWER_CUT)
                .timeout(Ledger.PATIENCE)
                .start();
        ledger = new Ledger(ensemble);
    }

    @AfterEach
    void stop() {
        ensemble.close();
    }

    @Test
    void aRepairIsUndoneOrComplete() throws Exception {
        long zxid = ledger.write(6).get(2);
        Server victim = ensemble.followers().get(0);
        victim.stop();
        Damage damage = new Damage(victim);
        damage.flip(damage.record(zxid), 50);

        List<State> states = cutAtEachFsync(victim);

        assertFencedUntilWhole(states, "lacks transaction 0x" + Long.toHexString(zxid) + " ");
        assertThat(victim.mntr().get("zk_orca_last_repair")).contains("fetched the records");
    }

    @Test
    void aResyncIsUndoneOrComplete() throws Exception {
        ledger.write(3);
        Server victim = ensemble.followers().get(0);
        victim.stop();
        ledger.write(3);
        Damage damage = new Damage(victim);
        damage.writeCurrentEpoch("\0");
        damage.flip(victim.dataDir().resolve("orca/epochs"), 14);

        List<State> states = cutAtEachFsync(victim);

        assertFencedUntilWhole(states, "there is no good copy");
        assertThat(victim.mntr().get("zk_orca_last_repair")).contains("snapshot from the leader");
    }

    private void assertFencedUntilWhole(List<State> states, String reason) {
        assertThat(states)
                .allSatisfy(state -> assertThat(state)
                        .satisfiesAnyOf(
                                fenced -> assertThat(fenced.fencedFor()).contains(reason),
                                whole -> assertThat(whole.nodes()).isEqualTo(ledger.names())));
        assertThat(states.get(0).fencedFor()).contains(reason);
        assertThat(states.get(states.size() - 1).fencedFor()).isEmpty();
    }

    @Test
    void aTruncationIsUndoneOrComplete() throws Exception {
        ledger.write(3);
        Set<String> shared = ledger.names();
        Server victim = logAWriteOnTheLeaderAlone("nLost");
        long newEpoch = ledger.write(3).get(0) >> Integer.SIZE;
        Set<String> withLost = new HashSet<>(shared);
        withLost.add("nLost");

        List<State> states = cutAtEachFsync(victim);

        long oldEpoch = states.get(0).epoch();
        assertThat(states)
                .containsOnly(
                        new State("", withLost, oldEpoch),
                        new State("", shared, oldEpoch),
                        new State("", ledger.names(), newEpoch));
        assertThat(victim.log()).contains("Dropping what follows");
    }

    @Test
    void aTruncationThatFailsStopsTheServer() throws Exception {
        ledger.write(3);
        Server victim = logAWriteOnTheLeaderAlone("nLost");
        ledger.write(3);
        List<Server> others =
                ensemble.servers().stream().filter(server -> server != victim).toList();
        ensemble.stop(others);
        victim.start();
        await().atMost(Ledger.PATIENCE).until(() -> victim.role() == Role.LOOKING);
        Path obstacle = Files.createDirectories(victim.dataDir().resolve("orca/tmp.change/obstacle"));

        ensemble.launch(others);

        await().atMost(Ledger.PATIENCE).until(() -> !victim.isRunning());
        assertThat(victim.log()).contains("Dropping what follows", "Stopping, because a write to disk failed");
        Files.delete(obstacle);
        victim.start().awaitServing();
        ledger.assertHeldByAll();
    }

    /** Returns that leader, which is down, while the others serve in a new epoch. */
    private Server logAWriteOnTheLeaderAlone(String name) throws Exception {
        Server leader = ensemble.awaitLeader();
        List<Server> followers = ensemble.followers();
        Damage files = new Damage(leader);
        try (Ledger.Session session = new Ledger.Session(leader)) {
            ZooKeeper client = session.client();
            ledger.assertHeldByAll();
            followers.forEach(Server::pause);
            int logged = files.records().size();
            client.create(
                    "/" + name, null, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT, (a, b, c, d) -> {}, null);
            await().atMost(Ledger.PATIENCE).until(() -> files.records().size() > logged);
            ensemble.kill(ensemble.servers());
        }
        ensemble.launch(followers);
        ensemble.awaitServing(followers);
        return leader;
    }

    /** Leaves the victim serving, after a start from its first disk that nothing interrupted. */
    private List<State> cutAtEachFsync(Server victim) throws Exception {
        Path before = copy(victim.dataDir(), scratch.resolve("before"));
        List<State> states = new ArrayList<>();
        int inMidChange = 0;
        boolean died = true;
        for (int fsync = 1; died; fsync++) {
            restore(before, victim).disk().dieAtFsync(fsync);
            victim.start();
            await().atMost(Ledger.PATIENCE)
                    .until(() -> !victim.isRunning() || victim.role().isServing());
            died = !victim.isRunning();
            victim.powerCut();
            victim.disk().dieAtFsync(0);
            states.add(open(copy(victim.dataDir(), scratch.resolve("after"))));
            if (Files.exists(victim.dataDir().resolve("orca/change"))) {
                inMidChange++;
                victim.start();
                ledger.assertHeldByAll();
                victim.kill();
            }
        }
        assertThat(inMidChange).as("cuts that left a plan behind").isGreaterThan(1);
        restore(before, victim).start();
        ledger.assertHeldByAll();
        System.out.println(states.size() + " power cuts, " + inMidChange + " of them in the middle of a change");
        return states;
    }

    private static State open(Path dataDir) throws IOException {
        try (Storage storage = Storage.open(new DataFolder(dataDir, dataDir), true, null)) {
            Set<String> nodes = new HashSet<>(storage.database().getNode("/").getChildren());
            nodes.remove("zookeeper");
            return new State(storage.fenced().orElse(""), nodes, storage.currentEpoch());
        }
    }

    private static Server restore(Path saved, Server server) throws IOException {
        copy(saved, server.dataDir());
        server.disk().sync();
        return server;
    }

    private static Path copy(Path from, Path to) throws IOException {
        DurableImage.empty(Files.createDirectories(to));
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.skip(1).toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
        return to;
    }
}
