package dev.orca.system;

import static dev.orca.system.Doors.HALF_MEGABYTE;
import static dev.orca.system.Doors.LONG_SESSION;
import static dev.orca.system.Doors.SESSION;
import static dev.orca.system.Doors.forTwoSessionTimeouts;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.jute.Record;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.ExistsRequest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The longer cases of {@link SlowClientsTest}: clients that ask for far more than they take. */
class GreedyClientsTest {
    private static Doors doors;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        doors = new Doors(folder);
    }

    @AfterAll
    static void close() {
        doors.close();
    }

    @Test
    void aHolderThatPingsAndReadsNothingKeepsItsLockAndItsReplies() throws Exception {
        doors.throughEach(door -> {
            try (RawClient holder = door.open().startSession(SESSION)) {
                holder.lock(door.path("ping-lock"));
                holder.askFor("/large", 30);

                forTwoSessionTimeouts(holder::ping);

                assertThat(door.exists("ping-lock")).isTrue();
                for (int xid = 2; xid <= 31; xid++) {
                    assertThat(holder.nextReply().getXid()).isEqualTo(xid);
                    holder.ping();
                }
            }
        });
    }

    /** It asks for more than the server will hold, so the server stops reading and only sees it take replies. */
    @Test
    void aHolderThatCannotBeHeardKeepsItsLockWhileItReads() throws Exception {
        doors.throughEach(door -> {
            try (RawClient holder = door.open().startSession(SESSION)) {
                holder.lock(door.path("read-lock"));
                holder.askFor("/small", 8000);

                forTwoSessionTimeouts(holder::next);

                assertThat(door.exists("read-lock")).isTrue();
            }
        });
    }

    /** No two replies to a multi share their bytes. Together they are more than twice the heap. */
    @Test
    void manyClientsThatStopReadingFillNoHeap() throws Exception {
        Record megabyte = new MultiOperationRecord(Collections.nCopies(2, Op.getData("/large")));
        doors.throughEach(door -> {
            List<RawClient> hung = new ArrayList<>();
            try {
                while (hung.size() < 60) {
                    RawClient client = door.open().startSession(LONG_SESSION);
                    hung.add(client);
                    client.send(OpCode.multiRead, megabyte, 10);
                }

                assertThat(door.bystander().getData("/large", false, null)).hasSize(HALF_MEGABYTE);
                assertThat(door.server().failure()).isEmpty();
            } finally {
                hung.forEach(IOUtils::closeQuietly);
            }
        });
    }

    /** It is read for longer than a socket without a session may be silent. */
    @Test
    void aLongFourLetterAnswerArrivesWholeAtASlowReader() throws Exception {
        int watches = 16;
        doors.throughEach(door -> {
            try (RawClient watcher = door.open().startSession(LONG_SESSION)) {
                for (int i = 0; i < watches; i++) {
                    String missing = door.path("watched" + i + "w".repeat(HALF_MEGABYTE));
                    watcher.send(OpCode.exists, new ExistsRequest(missing, true));
                    watcher.nextReply();
                }
                StringBuilder answer = new StringBuilder();
                try (RawClient asker = door.open()) {
                    asker.write("wchp".getBytes(US_ASCII));
                    InputStream in = asker.socket().getInputStream();
                    for (byte[] piece = in.readNBytes(100_000); piece.length > 0; piece = in.readNBytes(100_000)) {
                        answer.append(new String(piece, US_ASCII));
                        Thread.sleep(Doors.SESSIONLESS.toMillis() / 60);
                    }
                }

                assertThat(answer.toString().lines().filter(line -> line.startsWith(door.path("watched"))))
                        .map(line -> line.length() > HALF_MEGABYTE)
                        .hasSize(watches)
                        .containsOnly(true);
            }
        });
    }
}
