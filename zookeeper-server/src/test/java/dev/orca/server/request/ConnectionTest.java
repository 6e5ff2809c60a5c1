package dev.orca.server.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.zookeeper.ClientCnxn;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.server.ServerCnxn.DisconnectReason;
import org.junit.jupiter.api.Test;

/** Clients on sockets that take nothing until the test says so. Time passes only in the patrol's rounds. */
class ConnectionTest {
    private static final int MEGABYTE = 1 << 20;
    private static final int HEAP = 96 * MEGABYTE;
    private static final int SESSION_ROUNDS = 24;

    private final EmbeddedChannel thread = new EmbeddedChannel();
    private final Patrol patrol;
    private final ClientMemory memory = new ClientMemory(HEAP, HEAP);

    ConnectionTest() {
        thread.freezeTime();
        patrol = new Patrol(thread.eventLoop(), () -> 0);
    }

    @Test
    void aRequestThatIsPutOffRenewsTheSessionAndRunsInItsTurn() throws IOException {
        Peer client = new Peer().established();
        client.ask(10, 0);
        // One reply is in the socket, and four wait.
        assertThat(client.ran).hasSize(5);
        assertThat(client.touches).isEqualTo(6);
        assertThat(client.reading).isTrue();

        client.takeAll();

        assertThat(client.ran).hasSize(10).isSorted();
        assertThat(memory.usedBytes()).isZero();
    }

    @Test
    void aDearReplyPutsOffItsOwnConnectionAndNoOther() throws Exception {
        Peer lister = new Peer().established();
        Peer bystander = new Peer().established();
        Semaphore slowWorker = new Semaphore(0);
        lister.connection.sendDear(new byte[16], new ReplyCost(1000, 0, 0), () -> {
            slowWorker.acquireUninterruptibly();
            return message(0, new byte[MEGABYTE]);
        });

        lister.ask(1, 0);
        bystander.ask(1, 0);

        assertThat(lister.ran).isEmpty();
        assertThat(bystander.ran).containsExactly(1);
        lister.closeNow(DisconnectReason.CHANNEL_DISCONNECTED);
        slowWorker.release();
    }

    /** Reads that waited behind a write all run at once, however many they are. */
    @Test
    void manyDearRepliesOfOneClientLeaveAWorkerForOthers() throws InterruptedException {
        Peer greedy = new Peer().established();
        Peer bystander = new Peer().established();
        Semaphore slowWorker = new Semaphore(0);
        Semaphore made = new Semaphore(0);
        for (int i = 0; i < Workers.CORES + 2; i++) {
            greedy.connection.sendDear(new byte[16], new ReplyCost(1000, 0, 0), () -> {
                slowWorker.acquireUninterruptibly();
                return message(0, new byte[0]);
            });
        }
        bystander.connection.sendDear(new byte[16], new ReplyCost(1000, 0, 0), () -> {
            made.release();
            slowWorker.acquireUninterruptibly();
            return message(0, new byte[0]);
        });

        boolean hadItsTurn = made.tryAcquire(10, TimeUnit.SECONDS);
        List.of(greedy, bystander).forEach(peer -> peer.closeNow(DisconnectReason.CHANNEL_DISCONNECTED));
        slowWorker.release(Workers.CORES + 3);
        assertThat(hadItsTurn).isTrue();
    }

    @Test
    void valuesThatWaitForAWorkerAreChargedOnce() {
        List<byte[]> values = List.of(new byte[MEGABYTE], new byte[MEGABYTE]);
        Semaphore slowWorker = new Semaphore(0);
        UnmadeReply reply = new UnmadeReply() {
            @Override
            public ByteBuffer[] make() {
                slowWorker.acquireUninterruptibly();
                return message(0, values.get(0));
            }

            @Override
            public List<byte[]> heldArrays() {
                return values;
            }
        };
        List<Peer> readers = List.of(new Peer().established(), new Peer().established());

        readers.forEach(reader -> reader.connection.sendDear(new byte[16], ReplyCost.ofValue(2 * MEGABYTE), reply));
        long waiting = memory.usedBytes();
        readers.forEach(reader -> reader.closeNow(DisconnectReason.CHANNEL_DISCONNECTED));
        slowWorker.release(readers.size());

        assertThat(waiting).isEqualTo(2 * MEGABYTE);
        assertThat(memory.usedBytes()).isZero();
    }

    @Test
    void aReplyThatTheHeapCannotHoldIsNeverMade() {
        Peer greedy = new Peer().established();

        greedy.connection.sendDear(new byte[16], new ReplyCost(0, HEAP, 0), () -> fail("it was made"));
        thread.runPendingTasks();

        assertThat(greedy.closedFor).isEqualTo(DisconnectReason.CONNECTION_CLOSE_FORCED);
    }

    @Test
    void requestsTakeTurnsWhileACrowdOfLargeWritesWaits() throws IOException {
        byte[] shared = new byte[MEGABYTE];
        List<Peer> crowd = Stream.generate(() -> new Peer().established())
                .limit(Patrol.CROWD_OF_LARGE_REPLIES + 2)
                .toList();
        for (Peer reader : crowd) {
            reader.bodies = xid -> shared;
            reader.connection.receive(new RequestHeader(1, 0), RequestRecord.fromBytes(new byte[0]));
        }
        assertThat(crowd).filteredOn(reader -> reader.ran.isEmpty()).hasSize(1);

        thread.runPendingTasks();

        assertThat(crowd).allMatch(reader -> reader.ran.equals(List.of(1)));
    }

    @Test
    void aBacklogOfEventsPutsOffNoRequest() throws IOException {
        Peer client = new Peer().established();
        for (int i = 0; i < 5000; i++) {
            client.connection.send(message(ClientCnxn.NOTIFICATION_XID, new byte[2000]));
        }

        client.ask(1, 0);

        assertThat(client.ran).containsExactly(1);
    }

    @Test
    void aClaimedSessionIsNotRenewedBeforeItsPasswordIsChecked() throws IOException {
        Peer client = new Peer();
        client.timeoutMillis = SESSION_ROUNDS * Patrol.ROUND_MILLIS;
        client.connection.pause();
        client.ask(1, 0);

        rounds(SESSION_ROUNDS + 2);

        assertThat(client.touches).isZero();
        assertThat(client.ran).isEmpty();
        assertThat(client.closedFor).isEqualTo(DisconnectReason.CONNECTION_EXPIRED);
    }

    @Test
    void aHandshakeInACrowdGetsMoreTimeButNotForEver() {
        int tenSeconds = 10_000 / Patrol.ROUND_MILLIS;
        Peer alone = new Peer();
        Peer slowed = new Peer();
        slowed.inCrowd = true;

        rounds(tenSeconds + 1);
        assertThat(alone.closedFor).isEqualTo(DisconnectReason.CONNECTION_EXPIRED);
        rounds(2 * tenSeconds);
        assertThat(slowed.closedFor).isNull();

        rounds(2 * tenSeconds);
        assertThat(slowed.closedFor).isEqualTo(DisconnectReason.CONNECTION_EXPIRED);
    }

    @Test
    void aThrottledClientIsRenewedForAsLongAsItHearsFromUs() {
        Peer client = new Peer().established();
        client.connection.pause();
        for (int round = 1; round <= 3 * SESSION_ROUNDS; round++) {
            client.connection.send(message(ClientCnxn.NOTIFICATION_XID, new byte[10]));
            client.takeAll();
            rounds(1);
            assertThat(client.touches).isEqualTo(round);
        }

        // By then a live client has given this connection up.
        rounds(3 * SESSION_ROUNDS);

        assertThat(client.touches).isEqualTo(4 * SESSION_ROUNDS);
        assertThat(client.closedFor).isEqualTo(DisconnectReason.CONNECTION_EXPIRED);
    }

    @Test
    void eventsThatAKernelTakesKeepNoSilentClientAlive() {
        Peer client = new Peer().established();
        for (int round = 0; round <= SESSION_ROUNDS; round++) {
            client.connection.send(message(ClientCnxn.NOTIFICATION_XID, new byte[10]));
            client.takeAll();
            rounds(1);
        }

        assertThat(client.touches).isZero();
        assertThat(client.closedFor).isEqualTo(DisconnectReason.CONNECTION_EXPIRED);
    }

    @Test
    void aClientBlockedInAWriteIsReadUpToTheLimitAndThenFreedInTimeToReconnect() throws IOException {
        Peer client = new Peer().established();
        while (client.reading) {
            client.ask(1, MEGABYTE);
        }
        assertThat(memory.usedBytes()).isBetween(HEAP / 4L, HEAP / 4L + 3 * MEGABYTE);
        int touches = client.touches;

        rounds(SESSION_ROUNDS / 2 + 2);

        assertThat(client.touches).isEqualTo(touches);
        assertThat(client.closedFor).isEqualTo(DisconnectReason.CONNECTION_EXPIRED);
        assertThat(memory.usedBytes()).isZero();
    }

    @Test
    void aClientThatCannotBeHeardIsRenewedByEachByteThatItTakes() throws IOException {
        Peer client = new Peer().established();
        while (client.reading) {
            client.ask(1, MEGABYTE);
        }
        int touches = client.touches;

        for (int round = 0; round < 3 * SESSION_ROUNDS; round++) {
            client.take(1);
            rounds(1);
        }

        assertThat(client.touches - touches).isEqualTo(3 * SESSION_ROUNDS);
        assertThat(client.closedFor).isNull();
    }

    @Test
    void pastTheBudgetThoseThatTakeNothingGoFirst() throws IOException {
        Peer slow = new Peer().established();
        slow.ask(4, 0);
        List<Peer> hung = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            hung.add(new Peer().established());
            hung.get(i).ask(4, 0);
            assertThat(memory.usedBytes()).isLessThanOrEqualTo(HEAP / 3 + ClientMemory.GRAIN_BYTES);
            slow.take(1);
            rounds(i % 4 == 0 ? 1 : 0);
        }

        assertThat(hung.get(0).closedFor).isEqualTo(DisconnectReason.CONNECTION_CLOSE_FORCED);
        assertThat(slow.closedFor).isNull();
    }

    @Test
    void readersOfOneNodeAreChargedForItOnce() throws IOException {
        byte[] cached = new byte[MEGABYTE];
        List<Peer> readers = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            Peer reader = new Peer().established();
            reader.bodies = xid -> cached;
            reader.ask(1, 0);
            readers.add(reader);
        }
        assertThat(readers).allMatch(reader -> reader.closedFor == null);

        readers.forEach(reader -> reader.closeNow(DisconnectReason.CHANNEL_DISCONNECTED));

        assertThat(memory.usedBytes()).isZero();
    }

    @Test
    void aCloseWaitsForAReaderAndNotForAClientThatHasStopped() throws IOException {
        Peer reader = new Peer().established();
        Peer stopped = new Peer().established();
        for (Peer client : List.of(reader, stopped)) {
            client.ask(2, 0);
            client.connection.finish();
        }

        for (int round = 0; round < 2 * SESSION_ROUNDS; round++) {
            reader.take(1);
            stopped.ask(1, 0);
            rounds(1);
        }
        assertThat(stopped.closedFor).isEqualTo(DisconnectReason.CONNECTION_EXPIRED);
        assertThat(stopped.ran).hasSize(2);
        assertThat(reader.closedFor).isNull();

        reader.takeAll();
        assertThat(reader.closedFor).isEqualTo(DisconnectReason.CLIENT_CLOSED_CONNECTION);
        assertThat(reader.delivered.position()).isEqualTo(2 * (MEGABYTE + 20));
    }

    @Test
    void anyMixOfSizesAndPausesDeliversEveryByteInOrder() throws IOException {
        for (int seed = 0; seed < 10; seed++) {
            Random random = new Random(seed);
            // So little that writes are cut into pieces.
            Peer client = new Peer(new ClientMemory(HEAP, -32)).established();
            ByteBuffer expected = ByteBuffer.allocate(16 * MEGABYTE);
            client.bodies = xid -> {
                byte[] body = new byte[random.nextInt(random.nextBoolean() ? 100 : 150_000)];
                random.nextBytes(body);
                List.of(message(xid, body)).forEach(expected::put);
                return body;
            };
            for (int step = 0; step < 400; step++) {
                switch (random.nextInt(8)) {
                    case 0 -> client.connection.pause();
                    case 1, 2 -> client.connection.resume();
                    case 3 -> client.take(random.nextInt(200_000));
                    default -> client.ask(1, random.nextInt(100_000));
                }
            }
            client.connection.resume();
            client.takeAll();

            assertThat(client.ran)
                    .isEqualTo(IntStream.rangeClosed(1, client.asked).boxed().toList());
            assertThat(client.delivered.flip().mismatch(expected.flip())).isEqualTo(-1);
            assertThat(client.reading).isTrue();
        }
    }

    private void rounds(int count) {
        for (int round = 0; round < count; round++) {
            patrol.round();
            thread.runPendingTasks();
        }
    }

    private static ByteBuffer[] message(int xid, byte[] body) {
        return new ByteBuffer[] {ByteBuffer.allocate(4), ByteBuffer.allocate(16).putInt(0, xid), ByteBuffer.wrap(body)};
    }

    /** A client and its socket, and a server that answers each request at once. */
    private final class Peer implements Transport {
        final Connection connection;
        final List<Integer> ran = new ArrayList<>();
        IntFunction<byte[]> bodies = xid -> new byte[MEGABYTE];
        /** Allocated by the first bytes that are taken. */
        ByteBuffer delivered = ByteBuffer.allocate(0);

        DisconnectReason closedFor;
        boolean reading = true;
        boolean inCrowd;
        int timeoutMillis;
        int touches;
        int asked;
        private final List<ByteBuffer> unsent = new ArrayList<>();

        Peer() {
            this(memory);
        }

        Peer(ClientMemory budget) {
            connection = new Connection(this, null, patrol, budget);
            connection.open();
        }

        Peer established() {
            timeoutMillis = SESSION_ROUNDS * Patrol.ROUND_MILLIS;
            connection.pause();
            connection.resume();
            thread.runPendingTasks();
            return this;
        }

        void ask(int requests, int bytesOfEach) throws IOException {
            for (int i = 0; i < requests; i++) {
                connection.receive(new RequestHeader(++asked, 0), RequestRecord.fromBytes(new byte[bytesOfEach]));
            }
            thread.runPendingTasks();
        }

        void takeAll() {
            take(Integer.MAX_VALUE);
        }

        void take(int bytes) {
            thread.runPendingTasks();
            if (delivered.capacity() == 0) {
                delivered = ByteBuffer.allocate(16 * MEGABYTE);
            }
            for (int left = bytes; left > 0 && !unsent.isEmpty(); thread.runPendingTasks()) {
                ByteBuffer first = unsent.get(0);
                int now = Math.min(left, first.remaining());
                delivered.put(first.slice(first.position(), now));
                left -= now;
                if (!first.position(first.position() + now).hasRemaining()) {
                    unsent.remove(0);
                    if (unsent.isEmpty()) {
                        connection.drained();
                    }
                }
            }
        }

        @Override
        public void run(RequestHeader header, RequestRecord body) {
            ran.add(header.getXid());
            connection.send(message(header.getXid(), bodies.apply(header.getXid())));
        }

        @Override
        public boolean write(List<ByteBuffer[]> parts, int bytes, int messages) {
            assertThat(unsent).isEmpty();
            parts.forEach(message -> unsent.addAll(List.of(message)));
            assertThat(pushUnsent()).isEqualTo(bytes);
            return false;
        }

        @Override
        public void sendLater(Runnable task) {
            patrol.later(task);
        }

        @Override
        public void sendInTurn(Runnable task) {
            patrol.writeInTurn(task);
        }

        @Override
        public void stopReading() {
            reading = false;
        }

        @Override
        public void startReading() {
            reading = true;
        }

        @Override
        public long unanswered() {
            return 0;
        }

        @Override
        public long received() {
            return asked;
        }

        @Override
        public long pushUnsent() {
            return unsent.stream().mapToLong(ByteBuffer::remaining).sum();
        }

        @Override
        public int sessionTimeoutMillis() {
            return timeoutMillis;
        }

        @Override
        public boolean inHandshakeCrowd() {
            return inCrowd;
        }

        @Override
        public void touchSession() {
            touches++;
        }

        @Override
        public boolean isOpen() {
            return closedFor == null;
        }

        @Override
        public void closeWhenSent() {
            closedFor = DisconnectReason.CLIENT_CLOSED_CONNECTION;
        }

        @Override
        public void closeNow(DisconnectReason reason) {
            closedFor = reason;
            connection.abandon(reason);
        }
    }
}
