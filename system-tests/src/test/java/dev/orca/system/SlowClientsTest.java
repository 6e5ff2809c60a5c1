package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static dev.orca.system.Doors.HALF_MEGABYTE;
import static dev.orca.system.Doors.LONG_SESSION;
import static dev.orca.system.Doors.SESSION;
import static dev.orca.system.Doors.forTwoSessionTimeouts;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.AddWatchRequest;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.SetDataRequest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A slow client keeps its session, and a dead one keeps nothing. Each test runs through every kind of port at once. */
class SlowClientsTest {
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
    void aHolderThatIsFarBehindOnEventsKeepsItsLock() throws Exception {
        doors.throughEach(door -> {
            String busy = door.path("e".repeat(4000));
            door.bystander().create(busy, null, OPEN_ACL_UNSAFE, PERSISTENT);
            try (RawClient holder = door.open().startSession(SESSION)) {
                holder.lock(door.path("events-lock"));
                holder.send(OpCode.addWatch, new AddWatchRequest(busy, AddWatchMode.PERSISTENT.getMode()));
                holder.nextReply();
                for (int round = 0; round < 25; round++) {
                    door.bystander().multi(Collections.nCopies(100, Op.setData(busy, null, -1)));
                    holder.ping();
                }

                forTwoSessionTimeouts(() -> {
                    holder.ping();
                    holder.next();
                });

                assertThat(door.exists("events-lock")).isTrue();
            }
        });
    }

    @Test
    void aHolderThatStopsLosesItsLockAndIsNotFedItsBacklog() throws Exception {
        doors.throughEach(door -> {
            try (RawClient behind = door.open().startSession(SESSION);
                    RawClient unheard = door.open().startSession(SESSION)) {
                behind.lock(door.path("behind-lock"));
                unheard.lock(door.path("unheard-lock"));
                behind.askFor("/large", 16);
                unheard.askFor("/small", 8000);

                eventually().until(() -> !door.exists("behind-lock") && !door.exists("unheard-lock"));

                for (RawClient stopped : List.of(behind, unheard)) {
                    eventually()
                            .untilAsserted(
                                    () -> assertThatThrownBy(stopped::ping).isInstanceOf(IOException.class));
                }
            }
        });
    }

    /** The writes name a wrong version, to spare the disks. */
    @Test
    void aClientThatBlocksOnWritesGetsEveryReply() throws Exception {
        int reads = 60;
        doors.throughEach(door -> {
            try (RawClient client = door.open().startSession(LONG_SESSION)) {
                client.askFor("/large", reads);
                for (int xid = 1; xid <= reads; xid++) {
                    assertThat(client.nextReply().getXid()).isEqualTo(xid);
                    client.send(OpCode.setData, new SetDataRequest("/large", new byte[HALF_MEGABYTE], 7));
                }
                for (int xid = reads + 1; xid <= 2 * reads; xid++) {
                    assertThat(client.nextReply())
                            .extracting(ReplyHeader::getXid, ReplyHeader::getErr)
                            .containsExactly(xid, Code.BADVERSION.intValue());
                }
            }
        });
    }

    @Test
    void socketsWithoutASessionAreClosed() throws Exception {
        doors.throughEach(door -> {
            try (RawClient silent = door.openWithoutTls();
                    RawClient halfway = door.open();
                    RawClient left = door.open().startSession(SESSION);
                    RawClient moved = doors.neighbourOf(door).open().takeOver(left)) {
                halfway.write(new byte[] {0, 0, 0, 44, 0});
                CompletableFuture<Void> closed = CompletableFuture.runAsync(
                        () -> List.of(silent, halfway, left).forEach(SlowClientsTest::awaitClose));

                eventually().until(() -> {
                    moved.ping();
                    moved.next();
                    return closed.isDone();
                });

                closed.get();
            }
        });
    }

    @Test
    void theReplyToACloseArrivesBehindABacklog() throws Exception {
        doors.throughEach(door -> {
            try (RawClient client = door.open().startSession(LONG_SESSION)) {
                client.lock(door.path("closed-lock"));
                client.send(OpCode.multiRead, new MultiOperationRecord(Collections.nCopies(7, Op.getData("/large"))));
                client.closeSession();
                eventually().until(() -> !door.exists("closed-lock"));

                assertThat(client.nextReply().getXid()).isEqualTo(2);
                assertThat(client.nextReply().getXid()).isEqualTo(3);
                assertThat(client.socket().getInputStream().read()).isEqualTo(-1);
            }
        });
    }

    private static void awaitClose(RawClient client) {
        try {
            client.socket().getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (SocketException reset) {
            // As good as an end of stream.
        } catch (IOException e) {
            throw new AssertionError("the socket is still open", e);
        }
    }
}
