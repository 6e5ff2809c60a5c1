package dev.orca.server.storage;

import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.Lineage.Fit;
import dev.orca.server.storage.change.FolderChange;
import dev.orca.server.storage.log.LogWriter;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.Util;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
    @TempDir
    Path root;

    private TestServer server;

    @BeforeEach
    void open() throws IOException {
        server = new TestServer(root);
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    @Test
    void zooKeeperReadsWhatOrcaWroteAndTheOtherWayRound() throws IOException {
        server.write(1, 1, 20).snapshot().write(1, 21, 30).roll().write(2, 1, 5).close();

        ZKDatabase upstream = server.openInZooKeeper();
        assertThat(upstream.getDataTreeLastProcessedZxid()).isEqualTo(zxid(2, 5));
        assertThat(upstream.getNode("/").getChildren()).hasSize(36);
        for (int counter = 1; counter <= 3; counter++) {
            upstream.append(TestServer.create(zxid(3, counter), 10));
        }
        upstream.commit();
        upstream.close();

        assertThat(server.restart().fenced()).isEmpty();
        assertThat(server.nodes()).hasSize(38);
        assertThat(server.storage().repairs()).isZero();
        assertThat(server.folder().snapDir().resolve("currentEpoch")).hasContent("3");
    }

    @Test
    void aTruncationByZooKeeperInANewEpochIsNotDamage() throws IOException {
        server.write(1, 1, 20).close();
        ZKDatabase upstream = server.openInZooKeeper();
        upstream.truncateLog(zxid(1, 15));
        upstream.close();
        Files.writeString(server.folder().snapDir().resolve("acceptedEpoch"), "2");
        Files.writeString(server.folder().snapDir().resolve("currentEpoch"), "2");

        assertThat(server.restart().fenced()).isEmpty();
        assertThat(server.lastZxid()).isEqualTo(zxid(1, 15));
    }

    @Test
    void forceCoversWhatWasQueuedBeforeIt() {
        LogWriter log = server.storage().log();
        assertThat(log.force()).isEqualTo(-1);
        server.writeUnforced(1, 1, 3);
        log.append(zxid(1, 4), TestServer.create(zxid(1, 4), 10).getSerializeData());

        assertThat(log.unforcedBytes()).isPositive();
        assertThat(log.force()).isEqualTo(zxid(1, 4));
        assertThat(log.unforcedBytes()).isZero();
    }

    @Test
    void appendsRollsForcesAndInterruptsMixFreely() throws Exception {
        LogWriter log = server.storage().log();
        Thread flusher = new Thread(() -> {
            while (log.force() < zxid(1, 3000)) {
                Thread.onSpinWait();
            }
        });
        flusher.start();
        for (int counter = 1; counter <= 3000; counter++) {
            server.writeUnforced(1, counter, counter);
            flusher.interrupt();
            if (counter % 700 == 0) {
                log.roll();
            }
        }
        flusher.join();

        assertThat(server.startWithoutStopping().fenced()).isEmpty();
        assertThat(server.nodes()).hasSize(3000);
    }

    @Test
    void aRecordLargerThanZooKeepersLimitIsReadBack() throws IOException {
        List<String> paths = IntStream.range(0, 15_000)
                .mapToObj(i -> "/" + "p".repeat(200) + i)
                .toList();
        TxnHeader header = new TxnHeader(1, 1, zxid(1, 2), 1000, ZooDefs.OpCode.closeSession);
        server.write(1, 1, 1);
        byte[] txn = Util.marshallTxnEntry(header, new org.apache.zookeeper.txn.CloseSessionTxn(paths), null);
        server.storage().log().append(zxid(1, 2), txn);
        server.write(1, 3, 3);

        assertThat(server.restart().fenced()).isEmpty();
        assertThat(server.lastZxid()).isEqualTo(zxid(1, 3));
    }

    @Test
    void fastForwardAppliesWhatWasOnlyLogged() throws IOException {
        server.write(1, 1, 3);
        server.storage()
                .log()
                .append(zxid(1, 4), TestServer.create(zxid(1, 4), 10).getSerializeData());

        assertThat(server.storage().database().fastForwardDataBase()).isEqualTo(zxid(1, 4));
        assertThat(server.nodes()).hasSize(4);
    }

    @Test
    void replayedTransactionsCountTowardTheNextSnapshot() throws IOException {
        server.write(1, 1, 30);
        assertThat(server.storage().log().snapshotDue()).isFalse();
        System.setProperty("zookeeper.snapCount", "20");
        try {
            assertThat(server.restart().log().snapshotDue()).isTrue();
        } finally {
            System.clearProperty("zookeeper.snapCount");
        }
        assertThat(server.roll().storage().log().snapshotDue()).isFalse();
    }

    @Test
    void truncationDiscardsASnapshotThatMayHoldLaterEffects() throws IOException {
        server.write(1, 1, 10).fuzzySnapshot(zxid(1, 11)).write(1, 11, 15);

        assertThat(server.storage().truncate(zxid(1, 11))).isTrue();
        assertThat(server.snapshots()).hasSize(2);
        assertThat(server.storage().truncate(zxid(1, 10))).isTrue();
        assertThat(server.snapshots()).hasSize(1);
        assertThat(server.storage().log().force()).isEqualTo(-1);

        server.write(2, 1, 1).restart();
        assertThat(server.nodes()).hasSize(11).doesNotContain("n10000000b");
    }

    @Test
    void truncationRefusesAStateThatItCannotRebuild() throws IOException {
        server.write(1, 1, 10).snapshot().write(1, 11, 12).write(3, 1, 2);
        Files.delete(server.snapshots().get(0));
        List<Path> before = server.folder().dataFiles();

        assertThat(server.storage().truncate(zxid(1, 9))).isFalse();
        assertThat(server.storage().truncate(zxid(1, 13))).isFalse();
        assertThat(server.storage().truncate(zxid(2, 0))).isFalse();
        assertThat(server.folder().dataFiles()).isEqualTo(before);
        assertThat(server.storage().truncate(zxid(3, 0))).isTrue();
        assertThat(server.lastZxid()).isEqualTo(zxid(1, 12));
    }

    @Test
    void aSnapshotBegunBeforeATruncationIsNeverPublished() throws IOException {
        PendingSnapshot snapshot = server.write(1, 1, 10).storage().writeSnapshot();
        server.storage().truncate(zxid(1, 5));

        assertThatThrownBy(snapshot::publish).isInstanceOf(PendingSnapshot.SupersededException.class);
        assertThat(server.snapshots()).hasSize(1);
    }

    @Test
    void anInstalledSnapshotReplacesALongerHistory() throws IOException {
        server.write(1, 1, 10).snapshot().write(1, 11, 20);
        receiveTreeUpTo(5);
        server.storage().installSnapshot(Fit.CONTAINED);

        server.write(2, 1, 1).restart();
        assertThat(server.nodes()).hasSize(6);
        assertThat(server.setAside()).hasSize(4);
    }

    @Test
    void aReceivedTreeThatWasNotInstalledIsDroppedWithTheRole() throws IOException {
        server.write(1, 1, 10);
        receiveTreeUpTo(5);

        assertThat(server.storage().database().fastForwardDataBase()).isEqualTo(zxid(1, 10));
    }

    @Test
    void anInstallIsFinishedWhateverStepItStoppedAt() throws IOException {
        int steps = 0;
        for (int done = 0; done <= steps; done++) {
            try (TestServer crashed = new TestServer(root.resolve("stop" + done))) {
                crashed.write(1, 1, 5).snapshot().write(1, 6, 10).snapshot().write(1, 11, 20);
                String name = Util.makeSnapshotName(zxid(1, 5));
                Files.copy(crashed.folder().resolve(name), crashed.folder().staged(name));
                FolderChange change = crashed.storage()
                        .replaceHistory(name, new SnapshotEnds.Entry(zxid(1, 5), 0, zxid(1, 5)), Fit.CONTAINED)
                        .flushedTo(zxid(1, 5));
                change.writePlan();
                steps = change.stepCount();
                for (int step = 0; step < done; step++) {
                    change.carryOut(step);
                }

                assertThat(crashed.startWithoutStopping().fenced()).isEmpty();
                assertThat(crashed.nodes()).hasSize(5);
                assertThat(crashed.logs()).isEmpty();
            }
        }
        assertThat(steps).isGreaterThan(8);
    }

    @Test
    void aFolderStaysAdoptedUntilThatIsSealed() throws IOException {
        assertThat(server.restart().adopted()).isTrue();
        server.storage().sealAdoption();
        assertThat(server.restart().adopted()).isFalse();
    }

    @Test
    void aFollowerIsNeverSentALogWithAHole() throws IOException {
        ZKDatabase database =
                server.write(1, 1, 10).roll().write(2, 1, 10).storage().database();
        assertThat(database.getProposalsFromTxnLog(zxid(1, 4), 1 << 20))
                .toIterable()
                .hasSize(17);
        assertThat(database.getProposalsFromTxnLog(zxid(1, 4), 500)).isExhausted();

        server.cutAt(zxid(1, 9));
        assertThat(database.getProposalsFromTxnLog(zxid(1, 4), 1 << 20)).isExhausted();
        assertThat(server.storage().takeSuspicion()).isTrue();
    }

    @Test
    void aFollowerDoesNotWaitForALogThatHangs() throws Exception {
        ZKDatabase database = server.write(1, 1, 10).storage().database();
        // Stops a write as a frozen volume does.
        synchronized (server.storage().log()) {
            var diff = CompletableFuture.supplyAsync(() -> database.getProposalsFromTxnLog(zxid(1, 4), 1 << 20));
            assertThat(diff.get(10, TimeUnit.SECONDS)).isExhausted();
        }
        assertThat(database.getProposalsFromTxnLog(zxid(1, 4), 1 << 20)).hasNext();
    }

    private void receiveTreeUpTo(int counter) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TestServer leader = new TestServer(root.resolve("leader"))) {
            DataTree tree = leader.write(1, 1, counter).storage().database().getDataTree();
            SerializeUtils.serializeSnapshot(tree, BinaryOutputArchive.getArchive(bytes), Map.of());
        }
        ZKDatabase database = server.storage().database();
        database.deserializeSnapshot(BinaryInputArchive.getArchive(new ByteArrayInputStream(bytes.toByteArray())));
        database.setlastProcessedZxid(zxid(1, counter));
    }
}
