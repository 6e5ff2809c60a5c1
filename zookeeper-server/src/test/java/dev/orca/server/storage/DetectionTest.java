package dev.orca.server.storage;

import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.log.FlushedZxid;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.verify.Assessment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DetectionTest {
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
    void aFlipInAnyByteOfARecordIsNamed() throws IOException {
        server.write(1, 1, 10).close();
        Hole.Spot record = server.find(zxid(1, 5));
        long end = server.find(zxid(1, 6)).offset();
        for (long offset = record.offset(); offset < end; offset++) {
            TestServer.flip(record.file(), offset);
            assertThat(Assessment.of(server.folder()).problem()).contains("lacks transaction 0x100000005 ");
            TestServer.flip(record.file(), offset);
        }
    }

    @Test
    void aDamagedServerHasNoTreeAndNoZxid() throws IOException {
        server.write(1, 1, 10).spoil(zxid(1, 10));

        assertThat(server.restart().fenced()).get().asString().contains("0x10000000a");
        assertThat(server.lastZxid()).isEqualTo(-1);
        assertThat(server.storage().database().fastForwardDataBase()).isEqualTo(-1);
        assertThat(server.nodes()).isEmpty();
        assertThat(server.restart().fenced()).isPresent();
    }

    @Test
    void theLostEndOfAnEpochIsNoticedThoughZooKeeperMissesIt() throws IOException {
        server.write(1, 1, 10).roll().write(2, 1, 5).close();
        server.cutAt(zxid(1, 8));

        assertThat(server.openInZooKeeper().getNode("/").getChildren()).hasSize(13);
        assertThat(server.restart().fenced()).get().asString().contains("between 0x100000007 and 0x200000001");
    }

    @Test
    void aMissingFileThatHeldAWholeEpochIsNoticed() throws IOException {
        server.write(1, 1, 3).roll().write(2, 1, 3).roll().write(3, 1, 3).close();
        Files.delete(server.logs().get(1));

        assertThat(server.restart().fenced()).isPresent();
    }

    @Test
    void zerosAboveTheFlushedZxidAreATornTail() throws IOException {
        server.write(1, 1, 10).writeUnforced(1, 11, 40);
        server.roll().writeUnforced(1, 41, 45);
        Hole.Spot torn = server.find(zxid(1, 13));
        TestServer.zero(torn.file(), torn.offset(), 1024);

        assertThat(server.startWithoutStopping().fenced()).isEmpty();
        assertThat(server.lastZxid()).isEqualTo(zxid(1, 12));
        assertThat(server.storage().repairs()).isZero();
        assertThat(server.write(2, 1, 1).restart().fenced()).isEmpty();
        assertThat(server.nodes()).hasSize(13);
    }

    @Test
    void theSameZerosBelowTheFlushedZxidAreDamage() throws IOException {
        server.write(1, 1, 40);
        Hole.Spot zeroed = server.find(zxid(1, 13));
        TestServer.zero(zeroed.file(), zeroed.offset(), 1024);

        assertThat(server.startWithoutStopping().fenced()).get().asString().contains("0x10000000d");
    }

    @Test
    void aFlipAboveTheFlushedZxidIsStillDamage() throws IOException {
        server.write(1, 1, 10).writeUnforced(1, 11, 15);
        server.spoil(zxid(1, 15));

        assertThat(server.startWithoutStopping().fenced()).get().asString().contains("0x10000000f");
    }

    @Test
    void noWriteIsAcknowledgedAboveAFlushedZxidThatCouldNotBeMended() throws IOException {
        server.write(1, 1, 10);
        Path flushed = server.folder().sideDir().resolve(FlushedZxid.FILE_NAME);
        TestServer.zero(flushed, 0, 1024);
        Path draft = flushed.resolveSibling(DataFolder.TEMPORARY_PREFIX + FlushedZxid.FILE_NAME);
        Path obstacle = Files.createDirectories(draft.resolve("obstacle"));

        assertThatIOException().isThrownBy(server.storage()::mendSideFiles);
        assertThatThrownBy(() -> server.write(1, 11, 11)).hasMessageContaining("cannot keep " + flushed);

        Files.delete(obstacle);
        Files.delete(draft);
        assertThat(server.startWithoutStopping().fenced()).isEmpty();
        assertThat(server.write(1, 12, 12).nodes()).hasSize(12);
    }

    @Test
    void emptiedLogsAreNoRollback() throws IOException {
        server.write(1, 1, 10).snapshot().write(1, 11, 20).close();
        for (Path log : server.logs()) {
            Files.delete(log);
        }

        assertThat(server.restart().fenced()).get().asString().contains("0x10000000b to 0x100000014");
    }

    @Test
    void damageBelowTheSnapshotStopsNothing() throws IOException {
        server.write(1, 1, 10).snapshot().write(1, 11, 20).spoil(zxid(1, 4));

        assertThat(server.restart().fenced()).isEmpty();
        assertThat(server.nodes()).hasSize(20);
    }

    @Test
    void anOlderSnapshotStandsInForABadOne() throws IOException {
        server.write(1, 1, 10).snapshot().write(1, 11, 20).snapshot().write(2, 1, 5);
        TestServer.flip(server.snapshots().get(2), 300);

        assertThat(server.restart().repairs()).isEqualTo(1);
        assertThat(server.nodes()).hasSize(25);
        assertThat(server.setAside()).hasSize(1);
    }

    @Test
    void withoutSnapshotsOnlyACompleteLogWillDo() throws IOException {
        server.write(1, 1, 10).snapshot().write(2, 1, 5);
        deleteSnapshots();
        assertThat(server.restart().repairs()).isEqualTo(1);
        assertThat(server.nodes()).hasSize(15);

        deleteSnapshots();
        Files.delete(server.logs().get(0));
        assertThat(server.restart().fenced()).get().asString().contains("no good snapshot");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "7", "", "\0\0\0"})
    void aSpoiltCurrentEpochIsRestoredFromItsCopy(String content) throws IOException {
        server.write(1, 1, 3).storage().storeCurrentEpoch(3);
        Path file = Files.writeString(server.folder().snapDir().resolve("currentEpoch"), content);

        assertThat(server.restart().repairs()).isEqualTo(1);
        assertThat(file).hasContent("3");
    }

    @Test
    void epochsLostWithTheirCopyFenceTheServerForGood() throws IOException {
        server.write(1, 1, 3);
        Files.writeString(server.folder().snapDir().resolve("currentEpoch"), "\0");
        TestServer.flip(server.storage().sideDir().resolve("epochs"), 14);

        assertThat(server.restart().fenced()).isPresent();
        assertThat(server.restart().fenced()).isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"epochs", "flushed"})
    void aGarbledSideFileIsRebuilt(String name) throws IOException {
        server.write(1, 1, 3).close();
        Files.writeString(server.storage().sideDir().resolve(name), "garbage");

        assertThat(server.restart().repairs()).isEqualTo(1);
        assertThat(server.restart().repairs()).isZero();
        assertThat(server.nodes()).hasSize(3);
    }

    private void deleteSnapshots() throws IOException {
        for (Path snapshot : server.snapshots()) {
            Files.delete(snapshot);
        }
    }
}
