package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Grant;
import dev.orca.cad.Roster;
import dev.orca.cad.Status;
import dev.orca.core.Host;
import dev.orca.core.Settings;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The leader's stream to one learner. An Orca server is sent proposals and one status for each batch. ZooKeeper is
 * sent its own packet for each commit, and only once that commit is durable.
 */
final class Feed {
    /** Then the other learners and the clients get the thread. */
    private static final int BYTES_IN_A_BURST = 1 << 20;

    private static final int PACKET_BYTES = 64;

    /** A status must follow the proposals that it speaks of, however long the socket takes for them. */
    private record Held(Status status, long afterZxid) {}

    private final Introduction learner;
    private final Link link;
    private final Window window;
    private final Cursor cursor;
    private final Ration ration;
    private final Host host;
    private final Consumer<String> onDrop;

    /** Sent, and owed a packet of their own when they commit. */
    private final ArrayDeque<Window.Slot> unannounced = new ArrayDeque<>();

    private final OwedAnswers owed = new OwedAnswers();

    private final Object token = new Object();

    private boolean live;
    private @Nullable Held held;
    private boolean owesNewerStatus;
    private long unflushedBytes;
    private long statusCovers;
    private long reportedAt;
    private long lapEndsAt;
    private int lapHalfTicks;
    private boolean caughtUp;
    private long received;
    private long persisted;
    private Roster roster = Roster.EMPTY;

    Feed(Introduction learner, Link link, Window window, Cursor cursor, Host host, Consumer<String> onDrop) {
        this.learner = learner;
        this.link = link;
        this.window = window;
        this.cursor = cursor;
        this.ration = new Ration(learner, link, cursor);
        this.host = host;
        this.onDrop = onDrop;
    }

    /** During the sync: sends transactions as committed, toward one that is applied. Returns whether it sent any. */
    boolean sendHistory(long through) {
        int budget = BYTES_IN_A_BURST;
        while (budget > 0 && !cursor.hasPassed(through) && link.hasRoom()) {
            Window.Slot next = cursor.next();
            if (next == null) {
                break;
            }
            send(next.proposal());
            send(next.commit());
            budget -= next.bytes.length + 2 * PACKET_BYTES;
        }
        if (budget <= 0) {
            host.wake();
        }
        return budget < BYTES_IN_A_BURST;
    }

    void goLive(Roster sentRoster, long onDisk) {
        live = true;
        roster = sentRoster;
        statusCovers = cursor.zxid();
        received = onDisk;
        persisted = onDisk;
    }

    /** Sends what the learner is owed, as far as its socket takes it. Returns about how many bytes that was. */
    long pump(Coordinator coordinator, Roster current, long now) {
        boolean orca = learner.isOrca();
        boolean proposes = !learner.isZooKeeperObserver();
        boolean fed = ration.isFed();
        owesNewerStatus = held != null;
        if (held == null) {
            Status status = coordinator
                    .statusFor(learner.server(), proposes && fed && window.newest() > statusCovers, now)
                    .orElse(null);
            statusCovers = fed ? window.newest() : cursor.zxid();
            held = status == null ? null : new Held(status, statusCovers);
        } else if (cursor.hasPassed(held.afterZxid()) || link.hasRoom()) {
            // The one that is held is old news, and the next must not wait for another event.
            host.wakeBy(host.nanos() + Coordinator.COMMIT_DELAY_NANOS);
        }
        long announced = orca ? coordinator.committed() : coordinator.durable();
        long before = cursor.sent();
        if (fed) {
            sendProposals(held == null ? window.newest() : held.afterZxid(), announced, proposes);
        }
        announceThrough(announced);
        if (orca && current.version() != roster.version()) {
            roster = current;
            send(Packet.of(Packet.ROSTER, 0, Control.encode(current)));
        }
        if (held != null && (!fed || cursor.hasPassed(held.afterZxid()))) {
            sendStatus(held.status());
            held = null;
        } else if (orca && held != null && cursor.sent() > before) {
            sendCommitsSoFar(held.status());
        }
        caughtUp |= cursor.hasPassed(window.newest());
        link.flush();
        long flushed = unflushedBytes;
        unflushedBytes = 0;
        return flushed;
    }

    /** Whether the last {@link #pump} left something to send. */
    boolean isBehind() {
        return held != null || owesNewerStatus || !cursor.hasPassed(window.newest());
    }

    private void sendProposals(long through, long announced, boolean proposes) {
        int budget = BYTES_IN_A_BURST;
        while (budget > 0 && !cursor.hasPassed(through) && link.hasRoom()) {
            Window.Slot next = cursor.next();
            if (next == null) {
                return;
            }
            // A server must know of a new configuration before it logs what that one decides.
            announceThrough(announced);
            if (proposes) {
                send(next.proposal());
            }
            if (!learner.isOrca() || next.reconfig) {
                unannounced.add(next);
            }
            budget -= next.bytes.length + PACKET_BYTES;
        }
        if (budget <= 0) {
            host.wake();
        }
    }

    private void announceThrough(long zxid) {
        while (!unannounced.isEmpty() && unannounced.element().zxid <= zxid) {
            Window.Slot slot = unannounced.remove();
            owed.sendBeforeCommitOf(slot.zxid, this::send);
            send(learner.isZooKeeperObserver() ? slot.inform() : slot.commit());
        }
    }

    /** Or a learner that is far behind would hold all that it gets in memory until the status comes. It says no more. */
    private void sendCommitsSoFar(Status next) {
        long committed = Math.min(next.committed(), cursor.sent());
        long durable = Math.min(next.durable(), committed);
        sendStatus(new Status(0, committed, durable, 0, 0, Grant.NONE, next.writes(), next.fast(), false));
    }

    private void sendStatus(Status status) {
        if (learner.isOrca()) {
            send(Packet.of(Packet.STATUS, 0, Control.encode(status)));
            return;
        }
        owed.sendThrough(status.answered(), this::send);
        if (status.wantsReport()) {
            // ZooKeeper echoes a ping's zxid field, which so serves as the stamp.
            send(Packet.of(Packet.PING, status.stamp()));
        }
    }

    /** Whether a ZooKeeper learner has been sent the commit of this zxid. */
    boolean hasAnnounced(long zxid) {
        return cursor.hasPassed(zxid) && (unannounced.isEmpty() || unannounced.element().zxid > zxid);
    }

    /** Overtakes the proposals that wait for the socket, and leaves with the next {@link #pump}. */
    void send(Packet packet) {
        unflushedBytes += packet.dataBytes() + PACKET_BYTES;
        link.send(packet);
    }

    void sendNow(Packet packet) {
        send(packet);
        link.flush();
    }

    /** Stands for this connection as the owner of sessions, which may outlive it. */
    Object token() {
        return token;
    }

    void reported(long now) {
        reportedAt = now;
    }

    long reportedAt() {
        return reportedAt;
    }

    /**
     * Call it each half tick. Pings overtake the proposals, so only this shows a learner that falls ever further behind.
     * One that has yet to catch up with a load after its sync gets as long as a sync does for each lap.
     */
    boolean hasFallenBehind(Settings settings) {
        if (cursor.hasPassed(lapEndsAt) || !ration.isFed()) {
            lapEndsAt = window.newest();
            lapHalfTicks = 0;
            return false;
        }
        return ++lapHalfTicks > 2 * (caughtUp ? settings.syncTicks() : settings.initTicks());
    }

    void progressed(long receivedZxid, long persistedZxid) {
        received = Math.max(received, receivedZxid);
        persisted = Math.max(persisted, persistedZxid);
    }

    /** Ends the learner's connection. */
    void drop(String reason) {
        onDrop.accept(reason);
    }

    boolean isLive() {
        return live;
    }

    Introduction learner() {
        return learner;
    }

    long server() {
        return learner.server();
    }

    Cursor cursor() {
        return cursor;
    }

    Ration ration() {
        return ration;
    }

    OwedAnswers owed() {
        return owed;
    }

    long received() {
        return received;
    }

    long persisted() {
        return persisted;
    }
}
