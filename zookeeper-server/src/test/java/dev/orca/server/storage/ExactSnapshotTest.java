package dev.orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.server.tree.Contents;
import dev.orca.server.tree.History;
import dev.orca.server.tree.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileSnap;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With no log, a snapshot gives ZooKeeper exactly the tree and the sessions of the zxid in its name. */
class ExactSnapshotTest {
    private static final String TTL_NODES = "zookeeper.extendedTypesEnabled";
    private static final int SNAPSHOTS = 15;
    private static final int TXNS_EACH = 200;

    private final History history = new History().random(new Random(1), SNAPSHOTS * TXNS_EACH, true);

    @TempDir
    Path root;

    @BeforeAll
    static void allowTtlNodes() {
        System.setProperty(TTL_NODES, "true");
    }

    @AfterAll
    static void forbidTtlNodes() {
        System.clearProperty(TTL_NODES);
    }

    @Test
    void whileAnotherThreadAppliesTransactions() throws Exception {
        try (TestServer server = new TestServer(root)) {
            Run run = new Run(history, server.storage().tree(), Map.of());
            Run plain = Run.plain(history);
            Semaphore turns = new Semaphore(0);
            CompletableFuture<?> applying = CompletableFuture.runAsync(() -> {
                for (int turn = 1; turn <= SNAPSHOTS; turn++) {
                    turns.acquireUninterruptibly();
                    run.through(turn * TXNS_EACH);
                }
            });
            for (int turn = 0; turn < SNAPSHOTS; turn++) {
                long before = server.lastZxid();
                turns.release();
                while (server.lastZxid() == before && !applying.isDone()) {
                    Thread.onSpinWait();
                }
                assertExact(server.storage().writeSnapshot().publish(), plain);
            }
            applying.get();
        }
    }

    @Test
    void onAStandaloneServerToo() throws IOException {
        Run[] run = new Run[1];
        FileTxnSnapLog files = new FileTxnSnapLog(root.toFile(), root.toFile()) {
            @Override
            public File save(DataTree tree, ConcurrentHashMap<Long, Integer> sessions, boolean force)
                    throws IOException {
                run[0].toEnd();
                return super.save(tree, sessions, force);
            }
        };
        ZooKeeperServer server = new ZooKeeperServer(files, 1000, "");
        run[0] = new Run(history, server.getZKDatabase().getDataTree(), Map.of()).through(TXNS_EACH);

        File snapshot = server.takeSnapshot();

        assertThat(snapshot).hasName("snapshot." + Long.toHexString(History.EPOCH_START + TXNS_EACH));
        assertExact(snapshot, Run.plain(history));
    }

    private static void assertExact(File newest, Run plain) throws IOException {
        DataTree loaded = new DataTree();
        Map<Long, Integer> sessions = new HashMap<>();
        loaded.addDigestWatcher(zxid -> {
            throw new AssertionError("the digest in " + newest + " is not its tree's");
        });

        long zxid = new FileSnap(newest.getParentFile()).deserialize(loaded, sessions);

        assertThat(Contents.of(loaded, sessions)).containsExactlyEntriesOf(Contents.of(plain.through((int) zxid)));
        assertThat(loaded.getDigestFromLoadedSnapshot())
                .as("a digest that is yet to be reached")
                .isNull();
    }
}
