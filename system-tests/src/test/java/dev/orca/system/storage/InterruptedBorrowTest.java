package dev.orca.system.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Server;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.folder.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Cuts the borrower's power at the first fsync of its candidacy, then at the second, and so on to the first after the borrow.
 * The other data voter stays down, since it would make up for whatever a cut had spoilt.
 */
class InterruptedBorrowTest {
    private record State(Set<String> nodes, long epoch) {}

    @TempDir
    Path scratch;

    private TwoSites sites;

    @BeforeEach
    void start() {
        sites = new TwoSites(Ensemble.builder().mode(Mode.STOCK).allow(Fault.POWER_CUT));
    }

    @AfterEach
    void stop() {
        sites.close();
    }

    @Test
    void aBorrowIsTakenUpAgain() throws Exception {
        Server borrower = sites.leaveWritesWithTheWitness();

        List<State> states = cutAtEachFsync(borrower);

        assertThat(states.get(0).nodes()).hasSize(3);
        assertThat(states.get(states.size() - 1).nodes()).isEqualTo(sites.ledger.names());
    }

    @Test
    void soIsOneThatMustFirstCutTheLog() throws Exception {
        sites.ledger.write(3);
        Server borrower = logAWriteOnTheLeaderAlone();
        Server successor = sites.other(borrower);
        sites.ensemble.launch(List.of(successor, sites.witness));
        sites.ensemble.awaitServing();
        long newEpoch = sites.ledger.write(3).get(0) >> Integer.SIZE;
        successor.kill();

        List<State> states = cutAtEachFsync(borrower);

        assertThat(states.get(0).nodes()).contains("nLost");
        assertThat(states).anyMatch(state -> state.nodes().size() == 3);
        assertThat(states)
                .filteredOn(state -> state.epoch() >= newEpoch)
                .isNotEmpty()
                .allMatch(state -> state.nodes().equals(sites.ledger.names()));
    }

    /** Returns that leader, with every server down. */
    private Server logAWriteOnTheLeaderAlone() {
        Server leader = sites.ensemble.awaitLeader();
        Damage files = new Damage(leader);
        try (Ledger.Session session = new Ledger.Session(leader)) {
            sites.other(leader).pause();
            sites.witness.pause();
            int logged = files.records().size();
            session.client()
                    .create("/nLost", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT, (a, b, c, d) -> {}, null);
            await().atMost(Ledger.PATIENCE).until(() -> files.records().size() > logged);
            sites.ensemble.kill(sites.ensemble.servers());
        }
        return leader;
    }

    /** Returns what each cut left. After each, the borrower must come to serve every acknowledged write. */
    private List<State> cutAtEachFsync(Server borrower) throws Exception {
        List<Server> pair = List.of(borrower, sites.witness);
        sites.witness.kill();
        for (Server server : pair) {
            Volumes.copy(server, saved(server));
        }
        List<State> states = new ArrayList<>();
        boolean borrowed = false;
        for (int fsync = 1; !borrowed; fsync++) {
            for (Server server : pair) {
                Volumes.putBack(saved(server), server);
                server.disk().sync();
            }
            Ledger.awaitElection(borrower.start());
            borrower.disk().dieAtFsync(fsync);
            sites.witness.start();
            borrower.awaitExit();
            borrowed = borrower.log().contains("records from witness");
            borrower.powerCut();
            borrower.disk().dieAtFsync(0);
            states.add(open(Volumes.copy(borrower, scratch.resolve("cut-" + fsync))));
            borrower.start();
            sites.ledger.assertHeldByAll();
            sites.ensemble.kill(pair);
        }
        System.out.println(states.size() + " power cuts: " + states);
        return states;
    }

    private Path saved(Server server) {
        return scratch.resolve("server-" + server.id());
    }

    private static State open(Path dataDir) throws IOException {
        try (Storage storage = Storage.open(new DataFolder(dataDir, dataDir), true, null)) {
            assertThat(storage.fenced()).isEmpty();
            Set<String> nodes = new TreeSet<>(storage.database().getNode("/").getChildren());
            nodes.remove("zookeeper");
            return new State(nodes, storage.currentEpoch());
        }
    }
}
