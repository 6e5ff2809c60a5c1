package dev.orca.server.repair;

import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.server.storage.Mender;
import dev.orca.server.storage.TestServer;
import dev.orca.server.storage.log.Hole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest {
    @TempDir
    Path root;

    private TestServer a;
    private TestServer b;
    private TestServer c;

    @BeforeEach
    void open() throws IOException {
        a = new TestServer(root.resolve("a"));
        b = new TestServer(root.resolve("b"));
        c = new TestServer(root.resolve("c"));
    }

    @AfterEach
    void close() throws IOException {
        for (TestServer server : List.of(a, b, c)) {
            server.close();
        }
    }

    @Test
    void oneRecordCostsLittleAndLeavesAFolderThatZooKeeperReads() throws Exception {
        a.write(1, 1, 2000).spoil(zxid(1, 700));
        b.write(1, 1, 2000);
        Lenders lenders = new Lenders(b);
        assertThat(a.restart().fenced()).isPresent();

        lenders.repair(a);

        assertThat(a.nodes()).isEqualTo(b.nodes());
        assertThat(lenders.answeredBytes).isLessThan(1000);
        assertThat(a.storage().repairs()).isEqualTo(1);
        assertThat(a.setAside()).singleElement().asString().contains("damaged.");
        assertThat(a.openInZooKeeper().getNode("/").getChildren()).hasSize(2001);
    }

    @Test
    void aLendersDiscardedBranchIsNotUsed() throws Exception {
        a.write(1, 1, 5).write(2, 1, 5).spoil(zxid(1, 5));
        b.write(1, 1, 8);
        c.write(1, 1, 5).write(2, 1, 5);
        a.restart();

        new Lenders(b).repair(a);
        assertThat(a.storage().fenced())
                .as("nobody can say where epoch 1 ended")
                .isPresent();

        c.spoil(zxid(1, 3));
        c.restart();
        new Lenders(b, c).repair(a);
        assertThat(a.nodes()).hasSize(10).doesNotContain("n100000006");
    }

    @Test
    void aHoleIsFilledPieceByPieceFromDamagedLenders() throws Exception {
        for (TestServer server : List.of(a, b, c)) {
            server.write(1, 1, 20);
        }
        a.cutAt(zxid(1, 5));
        b.spoil(zxid(1, 8));
        c.spoil(zxid(1, 15));
        for (TestServer server : List.of(a, b, c)) {
            assertThat(server.restart().fenced()).isPresent();
        }

        new Lenders(b).repair(a);
        assertThat(a.restart().fenced()).get().asString().contains("0x100000005 to 0x100000008");
        new Lenders(c).repair(a);
        assertThat(a.nodes()).hasSize(20);
    }

    @Test
    void whatAPartialRepairLeavesIsNoTornTail() throws Exception {
        a.write(1, 1, 3).writeUnforced(1, 4, 20);
        a.spoil(zxid(1, 8));
        a.spoil(zxid(1, 9));
        b.write(1, 1, 20).spoil(zxid(1, 8));
        a.startWithoutStopping();
        b.restart();

        new Lenders(b).repair(a);

        assertThat(a.storage().fenced()).get().asString().contains("lacks transaction 0x100000008 ");
    }

    @Test
    void aHoleLargerThanOneAnswerIsFilled() throws Exception {
        a.write(1, 1, 30_000).cutAt(zxid(1, 2));
        b.write(1, 1, 30_000);
        a.restart();
        Lenders lenders = new Lenders(b);

        lenders.repair(a);

        assertThat(lenders.answeredBytes).isGreaterThan(Answers.LIMIT_BYTES);
        assertThat(a.nodes()).hasSize(30_000);
    }

    @Test
    void aServerAheadOfItsPeerBorrowsItsSnapshotAndKeepsItsOwnLog() throws Exception {
        a.write(1, 1, 12).snapshot().write(1, 13, 30);
        b.write(1, 1, 10).snapshot().write(1, 11, 20);
        Files.delete(a.logs().get(0));
        Files.delete(b.logs().get(0));
        for (Path snapshot : a.snapshots()) {
            Files.delete(snapshot);
        }
        a.restart();

        new Lenders(b).repair(a);

        assertThat(a.nodes()).hasSize(30);
    }

    @Test
    void aLostTailThatNobodyHasIsGivenUpOnlyForAPeerThatIsFurther() throws Exception {
        a.write(1, 1, 10).spoil(zxid(1, 10));
        b.write(1, 1, 9);
        a.restart();

        new Lenders(b).repair(a);
        assertThat(a.storage().fenced()).isPresent();

        new Lenders(b.write(2, 1, 3)).repair(a);
        assertThat(a.nodes()).isEqualTo(b.nodes());
        assertThat(a.storage().currentEpoch()).isEqualTo(2);
    }

    @Test
    void aLogThatLostItsEndInAPowerCutIsNotWholeOnceItReachesTheFlushedZxid() throws Exception {
        a.write(1, 1, 20).cutAt(zxid(1, 5));
        b.write(1, 1, 15);

        a.startAfterPowerCut(zxid(1, 10));
        new Lenders(b).repair(a);

        assertThat(a.restart().fenced())
                .as("with its vote, b would be elected without writes 16 to 20")
                .get()
                .asString()
                .contains("0x100000005 to 0x10000000a", "later ones");
        new Mender(a.storage()).acceptLoss();
        assertThat(a.nodes()).hasSize(4);
    }

    @Test
    void anAcceptedLossAfterAPowerCutKeepsWhatALenderHas() throws Exception {
        a.write(1, 1, 20).cutAt(zxid(1, 5));
        Lenders lenders = new Lenders(b.write(1, 1, 15));

        a.startAfterPowerCut(zxid(1, 10));
        new Repair(a.storage(), lenders).acceptLoss(lenders.ids());

        assertThat(a.nodes()).hasSize(10);
    }

    @Test
    void afterAKillOrACleanStopTheFlushedZxidSaysWhereTheLogEnded() throws Exception {
        a.write(1, 1, 20).cutAt(zxid(1, 5));
        b.write(1, 1, 20).close();
        b.cutAt(zxid(1, 5));
        c.write(1, 1, 20);

        a.startWithoutStopping();
        b.startAfterPowerCut(zxid(1, 20));
        for (TestServer server : List.of(a, b)) {
            assertThat(server.startAfterPowerCut(zxid(1, 20)).fenced()).isPresent();
            new Lenders(c).repair(server);
            assertThat(server.nodes()).hasSize(20);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 20})
    void aPowerCutDoesNotHinderTheRepairOfALogThatKeptItsEnd(int spoilt) throws Exception {
        a.write(1, 1, 20).spoil(zxid(1, spoilt));

        a.startAfterPowerCut(zxid(1, 10));
        new Lenders(b.write(1, 1, 20)).repair(a);

        assertThat(a.nodes()).hasSize(20);
    }

    @Test
    void aRepairThatAFailedWriteBrokeOffIsFinishedWithoutARestart() throws Exception {
        a.write(1, 1, 20).spoil(zxid(1, 5));
        Lenders lenders = new Lenders(b.write(1, 1, 10));
        Hole hole = new Mender(a.restart()).holes().get(0);

        a.breakOff(new Repair(a.storage(), lenders).fetch(hole, lenders.ids()).orElseThrow());
        lenders.repair(a);

        assertThat(a.nodes()).hasSize(20);
    }

    @Test
    void anAcceptedLossLeavesNoSnapshotThatMayHoldWhatWasDropped() throws Exception {
        a.write(1, 1, 10).fuzzySnapshot(zxid(1, 13)).write(1, 11, 20).spoil(zxid(1, 12));

        new Mender(a.restart()).acceptLoss();

        assertThat(a.lastZxid()).isEqualTo(zxid(1, 11));
        assertThat(a.snapshots()).singleElement().asString().endsWith("snapshot.0");
    }

    @Test
    void theScrubLowersARaisedEpochWhichAStartWouldHaveToBelieve() throws Exception {
        a.write(1, 1, 3);
        Files.writeString(a.snapshots().get(0).resolveSibling("acceptedEpoch"), "9");

        new Lenders().scrub(a);

        assertThat(a.storage().repairs()).isEqualTo(1);
        assertThat(a.restart().acceptedEpoch()).isEqualTo(1);
    }

    @Test
    void aDistrustedTreeIsNotHealedByItsOwnFiles() throws Exception {
        a.write(1, 1, 10).storage().distrust("the tree differs", a.storage().generation());
        assertThat(a.restart().fenced()).contains("the tree differs");

        new Lenders(b.write(1, 1, 10)).repair(a);
        assertThat(a.restart().fenced()).isEmpty();
        assertThat(a.setAside()).isNotEmpty();
    }

    @Test
    void anAcceptedLossKeepsAllBeforeTheHole() throws Exception {
        a.write(1, 1, 10).roll().write(2, 1, 5).spoil(zxid(1, 7));

        new Mender(a.restart()).acceptLoss();

        assertThat(a.restart().fenced()).isEmpty();
        assertThat(a.lastZxid()).isEqualTo(zxid(1, 6));
        assertThat(a.storage().currentEpoch()).isEqualTo(1);
        assertThat(a.storage().acceptedEpoch()).isEqualTo(2);
        assertThat(a.setAside()).hasSize(2);
    }

    @Test
    void theScrubMendsOldAndOpenLogsOfARunningServer() throws Exception {
        a.write(1, 1, 10).snapshot().write(1, 11, 20);
        b.write(1, 1, 25);
        a.spoil(zxid(1, 4));
        a.cutAt(zxid(1, 15));
        a.write(1, 21, 22);
        assertThat(a.check().damaged()).isTrue();

        new Lenders(b).scrub(a);

        assertThat(a.storage().repairs()).isEqualTo(2);
        assertThat(a.write(1, 23, 25).check().damaged()).isFalse();
        assertThat(a.restart().fenced()).isEmpty();
        assertThat(a.nodes()).isEqualTo(b.nodes());
    }

    @Test
    void theScrubAsksForASnapshotWhereNoPeerHelps() throws Exception {
        new Lenders().scrub(a.write(1, 1, 10));
        assertThat(a.storage().log().snapshotDue()).isFalse();

        a.spoil(zxid(1, 4));
        new Lenders().scrub(a);
        assertThat(a.storage().log().snapshotDue()).isTrue();
        assertThat(a.snapshot().restart().fenced()).isEmpty();
    }

    @Test
    void theScrubMendsSnapshotsAndSmallFiles() throws Exception {
        a.write(1, 1, 10).snapshot();
        TestServer.flip(a.snapshots().get(1), 200);
        for (String name : List.of("epochs", "flushed", "snapshot-ends")) {
            Files.writeString(a.storage().sideDir().resolve(name), "garbage");
        }
        assertThat(a.check().lines())
                .filteredOn(line -> line.startsWith("damage: "))
                .hasSize(4);

        new Lenders().scrub(a);

        assertThat(a.storage().repairs()).isEqualTo(4);
        assertThat(a.storage().log().snapshotDue()).isTrue();
        assertThat(a.check().damaged()).isFalse();
    }
}
