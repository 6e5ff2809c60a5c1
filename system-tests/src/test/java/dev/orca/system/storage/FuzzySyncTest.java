package dev.orca.system.storage;

import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Damage;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A follower takes a leader's snapshot while nodes are made again and get new ACLs. */
class FuzzySyncTest {
    private static final int PATHS = 2000;
    private static final int BATCH = 20;
    private static final int MOST_SYNCS = 5;
    private static final String WAS_FUZZY = "The snapshot lacks the ACLs";

    private int remade;

    static List<Flavor> leaders() {
        return List.of(Flavor.orca(Mode.STOCK), Flavor.ZOOKEEPER);
    }

    @ParameterizedTest
    @MethodSource("leaders")
    void itEndsWithTheLeadersTreeAndKeepsItOverARestart(Flavor leader) throws Exception {
        try (Ensemble ensemble =
                Ensemble.builder().flavor(leader).timeout(Ledger.PATIENCE).build()) {
            ensemble.launch(ensemble.servers().subList(0, 2));
            ensemble.awaitServing(ensemble.running());
            Server follower = ensemble.server(3).setFlavor(Flavor.orca(Mode.STOCK));
            try (Ledger.Session session = new Ledger.Session(ensemble.awaitLeader())) {
                while (remade < PATHS) {
                    remakeNext(session.client());
                }
                syncUnderLoad(follower, session.client(), ensemble.awaitLeader());
                // A busy machine may hold the client up for the whole of a snapshot.
                for (int sync = 1;
                        !leader.isOrca() && sync < MOST_SYNCS && !follower.log().contains(WAS_FUZZY);
                        sync++) {
                    follower.stop();
                    new Damage(follower).emptyVolume();
                    syncUnderLoad(follower, session.client(), ensemble.awaitLeader());
                }
            }
            assertThat(follower.log().contains(WAS_FUZZY))
                    .as("the snapshot was fuzzy")
                    .isEqualTo(!leader.isOrca());

            follower.restart();

            assertThat(read(follower.awaitServing())).containsExactlyEntriesOf(read(ensemble.awaitLeader()));
            assertThat(follower.metric("zk_orca_repairs")).isZero();
        }
    }

    private void syncUnderLoad(Server follower, ZooKeeper client, Server leader) throws Exception {
        CompletableFuture<Server> synced = CompletableFuture.supplyAsync(follower.start()::awaitServing);
        while (!synced.isDone()) {
            remakeNext(client);
        }
        assertThat(read(synced.get())).containsExactlyEntriesOf(read(leader));
    }

    private void remakeNext(ZooKeeper client) throws KeeperException, InterruptedException {
        client.multi(remake(remade % PATHS, remade / PATHS));
        remade += BATCH;
    }

    /** The values make the snapshot slow. Each round has its own children and ACLs. */
    private static List<Op> remake(int first, int round) {
        List<ACL> acl = new ArrayList<>(OPEN_ACL_UNSAFE);
        acl.add(new ACL(ZooDefs.Perms.READ, new Id("digest", round + "-" + first + ":hash")));
        List<Op> ops = new ArrayList<>();
        for (int index = first; index < first + BATCH; index++) {
            String path = "/p" + index;
            if (round > 0) {
                ops.add(Op.delete(path + "/c" + (round - 1), -1));
                ops.add(Op.delete(path, -1));
            } else {
                ops.add(Op.create("/ballast" + index, new byte[10_000], OPEN_ACL_UNSAFE, PERSISTENT));
            }
            ops.add(Op.create(path, null, acl, PERSISTENT));
            ops.add(Op.create(path + "/c" + round, null, acl, PERSISTENT));
        }
        return ops;
    }

    private static Map<String, Object> read(Server server) throws KeeperException, InterruptedException {
        Map<String, Object> found = new TreeMap<>();
        try (Ledger.Session session = new Ledger.Session(server)) {
            session.client().sync("/");
            for (int index = 0; index < PATHS; index++) {
                String path = "/p" + index;
                Stat stat = new Stat();
                found.put(
                        path,
                        List.of(
                                session.client().getChildren(path, false),
                                session.client().getACL(path, stat),
                                stat));
            }
        }
        return found;
    }
}
