package dev.orca.server.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadRule;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.ClientCnxn;
import org.junit.jupiter.api.Test;

/** Messages go by their xid. */
class OutboxTest {
    private static final int EVENT = ClientCnxn.NOTIFICATION_XID;
    private static final int PING = ClientCnxn.PING_XID;
    private static final int MEGABYTE = 1 << 20;

    private boolean onLane;
    private final ReadGate gate = new ReadGate(ReadRule.ACTIVE_SET, false, 0);
    private final OutputGate outputs = new OutputGate(() -> onLane, gate);
    private final Socket socket = new Socket();
    private final Outbox outbox = new Outbox(socket, socket, outputs, new ClientMemory(1L << 30, 1L << 30));

    @Test
    void eachReplyLeavesWhenWhatItRevealsIsDurable() {
        reply(1, 0);
        reply(2, 5);
        reply(3, 9);
        assertThat(socket.sent()).containsExactly(1);
        assertThat(gate.demand()).isEqualTo(9);

        durableThrough(4);
        assertThat(socket.sent()).containsExactly(1);
        durableThrough(5);
        assertThat(socket.sent()).containsExactly(1, 2);
        durableThrough(9);
        assertThat(socket.sent()).containsExactly(1, 2, 3);
    }

    @Test
    void nothingOvertakesAHeldEvent() {
        gate.applying(7);
        reply(EVENT, 0);
        reply(PING, 0);
        outbox.add(message(4, 0));
        outbox.addClose();
        assertThat(socket.sent()).isEmpty();
        assertThat(socket.closed).isFalse();

        durableThrough(7);

        assertThat(socket.sent()).containsExactly(EVENT, PING, 4);
        assertThat(socket.closed).isTrue();
    }

    @Test
    void aReplyThatAWorkerMakesKeepsItsPlaceAndItsHold() {
        List<Message> place = new ArrayList<>();
        reply(1, 0);
        onLane(() -> {
            outputs.repliesReveal(5);
            place.add(outbox.reserve(message(2, 0)[1], () -> message(2, MEGABYTE)));
        });
        reply(EVENT, 0);
        assertThat(socket.sent()).containsExactly(1);
        assertThat(outbox.congested()).isTrue();

        outbox.fill(place.get(0), message(2, MEGABYTE));
        assertThat(socket.sent()).containsExactly(1);
        assertThat(socket.reliefs).isOne();

        durableThrough(5);
        assertThat(socket.sent()).containsExactly(1, 2, EVENT);
    }

    @Test
    void anEventWaitsForATurnAndAReplyDoesNot() {
        reply(1, 0);
        assertThat(socket.sent()).containsExactly(1);
        assertThat(socket.announcements).isZero();

        reply(EVENT, 0);

        assertThat(socket.sent()).containsExactly(1, EVENT);
        assertThat(socket.announcements).isOne();
    }

    @Test
    void eachLargeWriteWaitsForATurnAndNoSmallOneDoes() {
        reply(1, 0);
        assertThat(socket.sent()).containsExactly(1);
        assertThat(socket.turns).isZero();

        outbox.add(message(2, MEGABYTE));
        outbox.add(message(3, MEGABYTE));
        reply(4, 0);

        assertThat(socket.sent()).containsExactly(1, 2, 3, 4);
        assertThat(socket.turns).isEqualTo(2);
    }

    @Test
    void anEventFromOutsideTheLaneNeverLeaves() {
        outbox.add(message(EVENT, 0));
        durableThrough(100);
        outbox.close();

        assertThat(socket.sent()).isEmpty();
    }

    @Test
    void closingSendsWhatMayLeaveAndDropsWhatIsHeld() {
        reply(1, 0);
        reply(2, 5);
        outbox.close();
        reply(3, 0);
        durableThrough(5);

        assertThat(socket.sent()).containsExactly(1);
    }

    @Test
    void heldRepliesCongestItUntilTheyHaveLeft() {
        for (int xid = 1; xid <= 1001; xid++) {
            assertThat(outbox.congested()).isFalse();
            reply(xid, 5);
        }
        assertThat(outbox.congested()).isTrue();

        durableThrough(5);

        assertThat(socket.sent()).hasSize(1001).isSorted();
        assertThat(outbox.congested()).isFalse();
        assertThat(socket.reliefs).isOne();
    }

    @Test
    void aFullSocketIsGivenNothingUntilItHasDrained() {
        socket.full = true;
        for (int xid = 1; xid <= 6; xid++) {
            outbox.add(message(xid, MEGABYTE));
        }
        assertThat(socket.sent()).containsExactly(1);
        assertThat(outbox.congested()).isTrue();

        socket.full = false;
        outbox.drained();

        assertThat(socket.sent()).containsExactly(1, 2, 3, 4, 5, 6);
        assertThat(outbox.congested()).isFalse();
    }

    @Test
    void aClientFarBehindOnEventsIsDisconnectedAndSeesNoGap() {
        ByteBuffer[] large = message(EVENT, MEGABYTE);
        gate.applying(7);
        for (int count = 0; count < 31; count++) {
            onLane(() -> outbox.add(large));
        }
        assertThat(socket.sent()).isEmpty();
        assertThat(socket.closed).isFalse();

        onLane(() -> outbox.add(large));
        reply(PING, 0);
        durableThrough(7);

        assertThat(socket.sent()).isEmpty();
        assertThat(socket.closed).isTrue();
    }

    private void onLane(Runnable step) {
        onLane = true;
        step.run();
        onLane = false;
    }

    private void reply(int xid, long reveals) {
        onLane(() -> {
            outputs.repliesReveal(reveals);
            outbox.add(message(xid, 0));
            outputs.repliesReveal(0);
        });
    }

    private void durableThrough(long zxid) {
        onLane(() -> {
            gate.durableThrough(zxid);
            outputs.release();
        });
    }

    private static ByteBuffer[] message(int xid, int bodyBytes) {
        return new ByteBuffer[] {
            ByteBuffer.allocate(Integer.BYTES), ByteBuffer.allocate(16).putInt(0, xid), ByteBuffer.allocate(bodyBytes)
        };
    }

    private final class Socket implements Outbox.Wire, Outbox.Listener {
        int reliefs;
        int turns;
        int announcements;
        boolean full;
        boolean closed;
        private final List<Integer> xids = new ArrayList<>();
        private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();

        /** Lets the connection's thread catch up first. */
        List<Integer> sent() {
            while (!tasks.isEmpty()) {
                tasks.remove().run();
            }
            return xids;
        }

        @Override
        public boolean write(List<ByteBuffer[]> messages, int bytes, int ended) {
            messages.forEach(parts -> xids.add(parts[1].getInt(0)));
            return !full;
        }

        @Override
        public void sendLater(Runnable task) {
            tasks.add(task);
        }

        @Override
        public void announceInTurn(Runnable task) {
            announcements++;
            sendLater(task);
        }

        @Override
        public void sendInTurn(Runnable task) {
            turns++;
            tasks.add(task);
        }

        @Override
        public void congestionEnded() {
            reliefs++;
        }

        @Override
        public void finished() {
            closed = true;
        }

        @Override
        public void tooFarBehindOnEvents() {
            closed = true;
        }
    }
}
