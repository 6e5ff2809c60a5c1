package dev.orca.server.storage.log;

import static dev.orca.server.storage.TestServer.nodeOf;
import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orca.server.storage.TestServer;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Random;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FilePadding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogRingTest {
    @TempDir
    Path root;

    @Test
    void itHoldsExactlyWhatWasOfferedAndNotRemoved() throws IOException {
        Random random = new Random(1);
        ByteBuffer file = ByteBuffer.allocate(1000);
        LogRing ring = LogRing.create(file, new byte[LogRing.RUN_ID_BYTES]);
        ArrayDeque<LogEntry> expected = new ArrayDeque<>();
        int refused = 0;
        for (int zxid = 1; zxid < 500; zxid++) {
            byte[] txn = new byte[random.nextInt(300)];
            random.nextBytes(txn);
            LogEntry entry = new LogEntry(zxid, zxid - 1, txn);
            if (ring.offer(entry)) {
                expected.add(entry);
            } else {
                refused++;
                ring.remove(expected.remove());
            }
            assertThat(LogRing.read(file.array())).usingRecursiveComparison().isEqualTo(List.copyOf(expected));
        }
        assertThat(refused).isGreaterThan(100);
    }

    @Test
    void aKillLosesNothingThatWasQueued() throws IOException {
        try (TestServer server = new TestServer(root).write(1, 1, 3)) {
            enqueue(server, 4, 6, 100);
            server.roll();
            enqueue(server, 7, 9, 100);
            assertThat(server.storage().log().keptZxid()).isEqualTo(zxid(1, 9));

            server.startWithoutStopping();

            assertThat(server.nodes()).hasSize(9).contains(nodeOf(zxid(1, 9)).substring(1));
            // It is on disk before the server can vote with it.
            assertThat(server.storage().flushedZxid()).isEqualTo(zxid(1, 9));
        }
    }

    @Test
    void whatDoesNotFitIsKeptOnlyOnceItIsWritten() throws IOException {
        try (TestServer server = new TestServer(root).write(1, 1, 1)) {
            LogWriter log = server.storage().log();
            enqueue(server, 2, 7, 1_000_000);
            enqueue(server, 8, 8, 10);
            assertThat(log.keptZxid()).isEqualTo(zxid(1, 5));
            assertThat(log.writeDue()).isTrue();

            log.write();
            assertThat(log.keptZxid()).isEqualTo(zxid(1, 8));
            enqueue(server, 9, 15, 1_000_000);
            server.startWithoutStopping();

            assertThat(server.lastZxid()).isEqualTo(zxid(1, 12));
        }
    }

    @Test
    void aWriteThatTheKillCutShortIsMadeGood() throws IOException {
        try (TestServer server = new TestServer(root).write(1, 1, 3)) {
            enqueue(server, 4, 9, 100);
            byte[] beforeTheWrite = Files.readAllBytes(ringFile());
            server.storage().log().write();
            Hole.Spot torn = server.find(zxid(1, 6));
            try (SteadyFile file = SteadyFile.edit(torn.file())) {
                file.cut(torn.offset() + 20);
            }
            Files.write(ringFile(), beforeTheWrite);

            assertThat(server.startWithoutStopping().fenced()).isEmpty();

            assertThat(server.nodes()).hasSize(9);
        }
    }

    @Test
    void nothingIsReplayedOverAGapOrIntoALaterEpoch() throws IOException {
        try (TestServer server = new TestServer(root).write(1, 1, 3)) {
            server.writeUnforced(1, 4, 5);
            enqueue(server, 6, 9, 100);
            server.cutAt(zxid(1, 5));
            server.startWithoutStopping();
            assertThat(server.lastZxid()).isEqualTo(zxid(1, 4));

            enqueue(server, 5, 9, 100);
            server.storage().storeCurrentEpoch(2);
            server.startWithoutStopping();
            assertThat(server.lastZxid()).isEqualTo(zxid(1, 4));
        }
    }

    @Test
    void anotherRunsRingIsIgnored() throws IOException {
        try (TestServer server = new TestServer(root).write(1, 1, 3)) {
            enqueue(server, 4, 9, 100);
            byte[] stale = Files.readAllBytes(ringFile());
            server.startAfterPowerCut(zxid(1, 3));
            Files.write(ringFile(), stale);

            server.startWithoutStopping();

            assertThat(server.lastZxid()).isEqualTo(zxid(1, 3));
        }
    }

    @Test
    void aStartThatEndsDuringTheReplayLeavesTheRingToTheNext() throws IOException {
        try (TestServer server = new TestServer(root).write(1, 1, 1)) {
            enqueue(server, 2, 5, 1_000_000);
            long padding = FilePadding.getPreAllocSize();
            FilePadding.setPreallocSize(1L << 62);
            try {
                assumeTrue(catchThrowable(server::startWithoutStopping) != null, "no file is too long here");
            } finally {
                FilePadding.setPreallocSize(padding);
            }

            server.startWithoutStopping();

            assertThat(server.lastZxid()).isEqualTo(zxid(1, 5));
        }
    }

    @Test
    void nothingIsReplayedOverWhatAStandaloneServerWroteInTheSameEpoch() throws IOException {
        try (TestServer server = new TestServer(root).write(1, 1, 3)) {
            enqueue(server, 4, 9, 100);
            ZKDatabase standalone = server.openInZooKeeper();
            standalone.append(TestServer.create(zxid(1, 4), 10));
            standalone.commit();
            standalone.close();

            server.startWithoutStopping();

            assertThat(server.lastZxid()).isEqualTo(zxid(1, 4));
        }
    }

    /** In the magic number, the id, both positions, and the first entry's length, checksum, zxids and transaction. */
    @ParameterizedTest
    @ValueSource(ints = {0, 20, 48, 62, 64, 70, 78, 86, 150})
    void damageEndsTheReplayAndNoStart(int offset) throws IOException {
        try (TestServer server = new TestServer(root).write(1, 1, 1)) {
            server.restart();
            enqueue(server, 2, 6, 100);
            TestServer.flip(ringFile(), offset);

            assertThat(server.startWithoutStopping().fenced()).isEmpty();

            assertThat(server.nodes()).containsExactly(nodeOf(zxid(1, 1)).substring(1));
        }
    }

    private static void enqueue(TestServer server, int from, int to, int dataBytes) {
        for (int counter = from; counter <= to; counter++) {
            long zxid = zxid(1, counter);
            server.storage()
                    .log()
                    .enqueue(zxid, TestServer.create(zxid, dataBytes).getSerializeData());
        }
    }

    private Path ringFile() throws IOException {
        return DataFolder.list(root.resolve("run")).stream()
                .filter(file -> file.toString().endsWith(".ring"))
                .findFirst()
                .orElseThrow();
    }
}
