package dev.orca.server.storage;

import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Lineage.Fit;
import dev.orca.cad.Lineage.Opening;
import dev.orca.server.storage.change.SetAside;
import dev.orca.server.storage.log.LogFileReader;
import dev.orca.server.storage.log.LogScan;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a folder remembers of whose history it holds, and what it keeps of one that it gives up. */
class KeptHistoryTest {
    private static final Lineage LINEAGE = Lineage.NONE
            .withId(new EnsembleId(77, 1, true))
            .opened(new Opening(1, 11, 0, false), Set.of(1L, 2L, 3L))
            .withDurable(zxid(1, 8));

    private TestServer server;

    @BeforeEach
    void writeTen(@TempDir Path root) throws IOException {
        server = new TestServer(root).write(1, 1, 10);
        server.storage().lineage().change(old -> LINEAGE);
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    @Test
    void theLineageOutlivesAKillAndIsShownByTheCheck() throws IOException {
        server.storage().lineage().write();
        server.storage().lineage().change(old -> old.withDurable(zxid(1, 9)));
        server.storage().lineage().write();

        assertThat(server.startWithoutStopping().lineage().get()).isEqualTo(LINEAGE.withDurable(zxid(1, 9)));
        assertThat(server.check().lines())
                .contains("ensemble: 000000000000004d", "known to be durable: up to 0x100000009");
    }

    @Test
    void theDurableZxidNeverLiesBeyondAWholeLog() throws IOException {
        server.storage().lineage().change(old -> old.withDurable(zxid(1, 50)));

        assertThat(server.restart().lineage().get().durable()).isEqualTo(zxid(1, 10));
    }

    @Test
    void afterZooKeeperHasRunOnlyAProvisionalIdIsLeft() throws IOException {
        server.close();
        for (String name : List.of("acceptedEpoch", "currentEpoch")) {
            Files.writeString(server.folder().snapDir().resolve(name), "2");
        }

        Lineage left = Lineage.NONE.withId(LINEAGE.id().withBound(false));
        assertThat(server.startWithoutStopping().lineage().get()).isEqualTo(left);
        assertThat(server.restart().lineage().get()).isEqualTo(left);
    }

    @Test
    void aCrashBetweenTheEpochAndItsCopyIsNotTakenForZooKeeper() throws IOException {
        server.storage().storeAcceptedEpoch(2);
        server.close();
        Files.writeString(server.folder().snapDir().resolve("currentEpoch"), "2");

        assertThat(server.startWithoutStopping().lineage().get()).isEqualTo(LINEAGE);
    }

    @Test
    void anEmptiedServerBelongsToNoEnsemble() throws IOException {
        server.storage().refusals().refuse(2, "it lacks a write", true);
        server.close();
        assertThat(server.check().lines()).last().asString().contains("it lacks a write", "--accept-loss", "--discard");
        for (Path dir : server.folder().versionDirs()) {
            FileUtils.cleanDirectory(dir.toFile());
        }

        assertThat(server.startWithoutStopping().lineage().get()).isEqualTo(Lineage.NONE);
        assertThat(server.storage().refusals().onRecord()).isEmpty();
    }

    @Test
    void aGarbledLineageCostsNothingElse() throws IOException {
        server.close();
        TestServer.flip(server.folder().sideDir().resolve("lineage"), 20);
        assertThat(server.check().damaged()).isTrue();

        assertThat(server.startWithoutStopping().lineage().get()).isEqualTo(Lineage.NONE.withDurable(zxid(1, 8)));
        assertThat(server.nodes()).hasSize(10);
        assertThat(server.check().damaged()).isFalse();
    }

    @Test
    void orcasLogsWithoutSideFilesAreNotTakenForZooKeepers() throws IOException {
        server.close();
        FileUtils.deleteDirectory(server.folder().sideDir().toFile());
        assertThat(server.check().lines()).anyMatch(line -> line.contains("recovering"));

        assertThat(server.startWithoutStopping().adopted()).isFalse();
    }

    @Test
    void aTruncationKeepsEveryRecordThatItRemoves() throws IOException {
        server.roll().write(1, 11, 12);

        assertThat(server.storage().truncate(zxid(1, 8))).isTrue();

        assertThat(server.nodes()).hasSize(8);
        assertThat(recordsSetAside()).containsExactlyInAnyOrder(zxid(1, 9), zxid(1, 10), zxid(1, 11), zxid(1, 12));
    }

    @Test
    void theLatestHistoryThatNoLeaderVouchedForIsKeptWhateverItsSize() throws IOException {
        server.storage().installSnapshot(Fit.UNKNOWN);
        Path first = growPastTheLimit();
        server.write(1, 11, 12).storage().installSnapshot(Fit.CONTAINED);
        assertThat(first).exists();

        server.write(1, 13, 14).storage().installSnapshot(Fit.UNKNOWN);
        assertThat(first).doesNotExist();
    }

    @Test
    void aDiscardedHistoryIsKeptForGood() throws IOException {
        Discard.history(server.storage());
        assertThat(server.restart().empty()).isTrue();
        assertThat(server.storage().acceptedEpoch()).isZero();
        assertThat(recordsSetAside()).hasSize(10);

        Path kept = growPastTheLimit();
        server.write(1, 1, 2).storage().installSnapshot(Fit.UNKNOWN);
        assertThat(kept).exists();
    }

    private Path growPastTheLimit() throws IOException {
        Path log = SetAside.list(server.folder().logDir()).get(0);
        try (RandomAccessFile sparse = new RandomAccessFile(log.toFile(), "rw")) {
            sparse.setLength(1L << 30);
        }
        return log;
    }

    private List<Long> recordsSetAside() throws IOException {
        List<Long> zxids = new ArrayList<>();
        for (Path file : SetAside.list(server.folder().logDir())) {
            try (LogFileReader reader = new LogFileReader(file, LogScan.FULL_SPEED)) {
                assertThat(reader.headerValid()).isTrue();
                while (reader.next()) {
                    zxids.add(reader.zxid());
                }
            }
        }
        return zxids;
    }
}
