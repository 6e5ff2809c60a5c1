package dev.orca.simulator.check;

import dev.orca.cad.Mode;
import dev.orca.cad.WriteRule;
import dev.orca.core.Zxids;
import dev.orca.server.link.Records;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Invariant;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Mark;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.jspecify.annotations.Nullable;

/** Checks all that one session sends and is told. */
public final class SessionAudit {
    private final Scene scene;
    private final History history;
    private final Oracle oracle;
    private final String client;
    private final String address;
    private final long timeoutNanos;
    private final List<Operation> writes = new ArrayList<>();

    /** The reign in which each connection began. */
    private final List<Reign> beginnings = new ArrayList<>();

    private long id;
    private int connection;
    /** Of the newest connection. */
    private @Nullable Origin origin;

    private long connectedSince = Long.MAX_VALUE;
    private @Nullable Operation lastSentWrite;
    private @Nullable Operation lastAcknowledged;
    private Entry lastShown;

    public SessionAudit(Scene scene, History history, Oracle oracle, String client, String address) {
        this.scene = scene;
        this.history = history;
        this.oracle = oracle;
        this.client = client;
        this.address = address;
        this.timeoutNanos = scene.setup().number(Knob.SESSION_MS) * Dice.MS;
        this.lastShown = history.genesis();
    }

    String address() {
        return address;
    }

    public void connected(long session, Origin server) {
        if (id == session) {
            checkNoLossBefore(server);
        }
        id = session;
        history.opened(session, this);
        connection++;
        beginnings.add(server.reign());
        origin = server;
        connectedSince = scene.now();
        lastSentWrite = null;
    }

    public void carried(Origin server) {
        checkNoLossBefore(server);
        origin = server;
    }

    private void checkNoLossBefore(Origin server) {
        if (oracle.followsLoss(server.reign()) && origin().reign().isBefore(server.reign())) {
            violated(Invariant.SESSION_PREFIX, "the session outlives an accepted loss");
        }
    }

    public void disconnected() {
        connectedSince = Long.MAX_VALUE;
    }

    /** Returns the number that a write must carry. */
    public int sending(Operation operation) {
        operation.sent(new Operation.Sending(
                this, connection, oracle.promised(), oracle.revealed(), lastSentWrite, lastAcknowledged));
        if (!operation.writes()) {
            return 0;
        }
        lastSentWrite = operation;
        writes.add(operation);
        return history.number(operation);
    }

    /** A leader is about to let a write of this session take effect. */
    void proposing(Operation write, Reign reign) {
        Operation.Sending sent = write.sending();
        Entry parent = reign.head();
        if (!parent.model().hasSession(id)) {
            violated(Invariant.SESSION_ORDER, write + " takes effect after its session's end");
        } else if (hasMovedSince(sent.connection(), reign)) {
            violated(Invariant.SESSION_ORDER, write + " takes effect after its session has moved");
        } else if (sent.writeBefore() != null && !sent.writeBefore().isIn(parent)) {
            violated(Invariant.SESSION_ORDER, write + " takes effect without the " + sent.writeBefore() + " before it");
        } else if (anyAfter(write, parent)) {
            violated(Invariant.SESSION_ORDER, write + " takes effect after a later write");
        } else if (oracle.keepsPrefixes()
                && sent.acknowledged() != null
                && !sent.acknowledged().isIn(parent)) {
            violated(
                    Invariant.SESSION_PREFIX,
                    write + " takes effect, but the acknowledged " + sent.acknowledged() + " is lost");
        }
    }

    /** A leader that was deposed before that connection began cannot have told this one of a move. */
    private boolean hasMovedSince(int earlier, Reign leader) {
        Reign began = beginnings.get(earlier - 1);
        return beginnings.subList(earlier, connection).stream()
                .anyMatch(moved -> !moved.isBefore(began) && !leader.isBefore(moved));
    }

    /** Whether a history has a write that was sent after this one, or any write if that is null. */
    private boolean anyAfter(@Nullable Operation write, Entry end) {
        for (int i = writes.size() - 1; i >= 0 && !writes.get(i).equals(write); i--) {
            Operation later = writes.get(i);
            if ((write != null || later.sending().connection() == connection) && later.isIn(end)) {
                return true;
            }
        }
        return false;
    }

    /** A leader closes this session unasked. */
    void expires(Reign reign) {
        scene.mark(Mark.SESSION_EXPIRED);
        scene.disturb(0);
        if (scene.now() - Math.max(connectedSince, scene.disturbedUntil()) > timeoutNanos
                && origin().reign().equals(reign)) {
            violated(
                    Invariant.LIVE_SESSION_KEPT,
                    "the session expires, though it has pinged a healthy server all along");
        }
    }

    /** Returns whether it promises something new. */
    public boolean eventArrived(long zxid) {
        return zxid > 0 && show(origin().reign().at(zxid));
    }

    /** What a reply must be, which the server made from its tree at this zxid. Null if that is the leader's to say. */
    public @Nullable Answer due(Operation operation, long zxid) {
        if (!operation.writes()) {
            boolean looks = operation.type() != OpCode.sync && operation.type() != OpCode.setWatches;
            return looks
                    ? origin().reign().at(zxid).model().read(operation.request(), operation.path(), address)
                    : null;
        }
        Operation.Proposed proposed = operation.proposed();
        if (proposed == null || proposed.entry().zxid() != zxid) {
            violated(
                    Invariant.REPLIES_MATCH_MODEL,
                    operation + " is answered by " + Zxids.hex(zxid) + ", which is another transaction");
            return null;
        }
        return proposed.answer();
    }

    /** Returns whether the reply promises something new. */
    public boolean answered(Operation operation, long zxid, @Nullable Answer due, int error, byte[] body) {
        Entry version = origin().reign().at(zxid);
        if (due != null) {
            Record record = due.body();
            if (error != due.code().intValue() || (error == 0 && !Arrays.equals(body, Records.serialise(record)))) {
                violated(
                        Invariant.REPLIES_MATCH_MODEL,
                        "%s at %s gets %s, and not the model's %s".formatted(operation, version, Code.get(error), due));
            }
        }
        if (operation.writes()) {
            return writeAnswered(operation, version, due);
        }
        checkOwnWrites(operation, version);
        if (operation.type() == OpCode.sync) {
            return syncAnswered(operation, version);
        }
        return due != null && readAnswered(operation, version);
    }

    private boolean writeAnswered(Operation write, Entry entry, @Nullable Answer answer) {
        if (answer == null) {
            return false;
        }
        Origin server = origin();
        Mode leader = server.reign().mode();
        if (answer.succeeds()) {
            lastAcknowledged = write;
            oracle.acknowledged(entry);
        }
        if (!write.plain() || !answer.succeeds()) {
            return !leader.weak() && oracle.promise(entry, server, true);
        }
        // While modes differ, a voter's clients get at least what its own mode promises.
        boolean ownPromise = server.votes()
                && oracle.isVoter(server.server())
                && !server.mode().writes().acknowledgesEarly();
        return (ownPromise || !leader.writes().acknowledgesEarly()) && oracle.promise(entry, server, true);
    }

    private void checkOwnWrites(Operation read, Entry version) {
        Operation.Sending sent = read.sending();
        Entry head = origin().reign().head();
        for (Operation earlier : writes) {
            boolean before = earlier.sending().connection() < connection || earlier.equals(sent.writeBefore());
            if (before && earlier.type() != OpCode.closeSession && earlier.isIn(head) && !earlier.isIn(version)) {
                violated(Invariant.SESSION_ORDER, read + " at " + version + " misses the session's earlier " + earlier);
            }
        }
        if (anyAfter(sent.writeBefore(), version)) {
            violated(Invariant.SESSION_ORDER, read + " at " + version + " sees a write that was sent after it");
        } else if (oracle.keepsPrefixes()
                && sent.acknowledged() != null
                && !sent.acknowledged().isIn(version)) {
            violated(
                    Invariant.SESSION_PREFIX,
                    "the session goes on, but the acknowledged " + sent.acknowledged() + " is lost");
        }
    }

    private boolean syncAnswered(Operation sync, Entry version) {
        Mode leader = origin().reign().mode();
        // A leader that acknowledges alone relies on its lease, which only leaders with leases respect.
        Entry due = leader.writes() == WriteRule.LEADER
                ? sync.sending().revealed()
                : sync.sending().promised();
        if (!oracle.amnesia() && !version.contains(due)) {
            violated(Invariant.SYNC_CATCHES_UP, "a sync ends at " + version + ", though " + due + " was known before");
        }
        Operation before = sync.sending().writeBefore();
        Operation.Proposed write = before == null ? null : before.proposed();
        return write != null && !leader.weak() && oracle.promise(write.entry(), origin(), true);
    }

    private boolean readAnswered(Operation read, Entry version) {
        Entry due = read.sending().revealed().shownTo(read);
        if (origin().gated() && !oracle.amnesia() && due != null && !version.contains(due)) {
            violated(
                    Invariant.NO_STALE_READ,
                    "server %d answers %s at %s, though %s was revealed before"
                            .formatted(origin().server(), read, version, due));
        }
        Entry seen = lastShown.shownTo(read);
        if (oracle.sound() && seen != null && !version.contains(seen)) {
            violated(Invariant.SESSION_ORDER, read + " at " + version + " goes back behind " + seen);
        }
        Entry shown = version.shownTo(read);
        return shown != null && show(shown);
    }

    private boolean show(Entry change) {
        lastShown = lastShown.contains(change) ? lastShown : change;
        Origin server = origin();
        return !server.reign().mode().weak() && !server.mode().weak() && oracle.promise(change, server, server.gated());
    }

    private Origin origin() {
        return Objects.requireNonNull(origin);
    }

    private void violated(Invariant invariant, String detail) {
        scene.violated(invariant, "client " + client + ": " + detail);
    }
}
