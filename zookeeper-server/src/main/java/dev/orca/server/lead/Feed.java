package dev.orca.server.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Roster;
import dev.orca.cad.Status;
import dev.orca.core.wire.Control;
import dev.orca.server.engine.Proposal;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.Link;
import dev.orca.server.link.Packets;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.server.quorum.Leader;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.jspecify.annotations.Nullable;

/**
 * The leader's stream to one learner. An Orca server is sent proposals and one status for each batch. ZooKeeper is
 * sent its own packet for each commit, and only once that commit is durable. Guarded by the engine.
 */
final class Feed {
    private final long server;
    private final boolean orca;
    private final boolean observer;
    private final Handshake connection;
    private final LeaderSeam.Handler handler;
    private final ArrayDeque<Proposal> unsent = new ArrayDeque<>();
    /** Sent, and owed a packet of their own when they commit. */
    private final ArrayDeque<Proposal> unannounced = new ArrayDeque<>();

    private final OwedAnswers owed = new OwedAnswers();

    /** Null during the sync, when proposals only pile up. */
    private volatile @Nullable Link link;

    private long unsentBytes;

    private long persisted;
    private Roster roster = Roster.EMPTY;

    Feed(long server, boolean orca, boolean observer, Handshake connection, LeaderSeam.Handler handler) {
        this.server = server;
        this.orca = orca;
        this.observer = observer;
        this.connection = connection;
        this.handler = handler;
    }

    void add(Proposal proposal) {
        unsent.add(proposal);
        unsentBytes += weight(proposal);
    }

    /** Takes the committed proposals that piled up during the sync. */
    List<Proposal> takeThrough(long zxid) {
        List<Proposal> taken = new ArrayList<>();
        while (!unsent.isEmpty() && unsent.element().zxid() <= zxid) {
            taken.add(nextUnsent());
        }
        return taken;
    }

    void goLive(Link live, Roster sentRoster, long onDisk) {
        link = live;
        roster = sentRoster;
        persisted = onDisk;
    }

    /** Sends all that the learner is owed. */
    void pump(Coordinator coordinator, Roster current, long now) {
        Link out = link;
        if (out == null) {
            return;
        }
        boolean proposing = !unsent.isEmpty() && (orca || !observer);
        long through = orca ? coordinator.committed() : coordinator.durable();
        while (!unsent.isEmpty()) {
            // A server must know of a new configuration before it logs what that one decides.
            announceThrough(through, out);
            Proposal proposal = nextUnsent();
            if (proposing) {
                send(out, proposal(proposal));
            }
            if (!orca || proposal.isReconfig()) {
                unannounced.add(proposal);
            }
        }
        announceThrough(through, out);
        if (orca && current.version() != roster.version()) {
            roster = current;
            send(out, Packets.of(Packets.ROSTER, 0, Control.encode(current)));
        }
        coordinator.statusFor(server, proposing, now).ifPresent(status -> sendStatus(out, status));
        out.flush();
    }

    private void announceThrough(long zxid, Link out) {
        while (!unannounced.isEmpty() && unannounced.element().zxid() <= zxid) {
            Proposal proposal = unannounced.remove();
            owed.sendBeforeCommitOf(proposal.zxid(), answer -> send(out, answer));
            send(out, orca || !observer ? commit(proposal) : inform(proposal));
        }
    }

    private void sendStatus(Link out, Status status) {
        if (orca) {
            send(out, Packets.of(Packets.STATUS, 0, Control.encode(status)));
            return;
        }
        owed.sendThrough(status.answered(), answer -> send(out, answer));
        if (status.wantsReport()) {
            // ZooKeeper echoes a ping's zxid field, which so serves as the stamp.
            send(out, Packets.of(Packets.PING, status.stamp()));
        }
    }

    /** Any thread may call this. Returns false during the sync, when the packet is dropped. */
    boolean send(QuorumPacket packet) {
        Link out = link;
        if (out != null) {
            send(out, packet);
        }
        return out != null;
    }

    private void send(Link out, QuorumPacket packet) {
        handler.sent(packet);
        out.send(packet);
    }

    static QuorumPacket proposal(Proposal proposal) {
        return Packets.of(Packets.PROPOSAL, proposal.zxid(), proposal.bytes());
    }

    static QuorumPacket commit(Proposal proposal) {
        if (!proposal.isReconfig()) {
            return Packets.of(Packets.COMMIT, proposal.zxid());
        }
        byte[] leader =
                ByteBuffer.allocate(Long.BYTES).putLong(proposal.nextLeader()).array();
        return Packets.of(Packets.COMMIT_AND_ACTIVATE, proposal.zxid(), leader);
    }

    private static QuorumPacket inform(Proposal proposal) {
        return proposal.isReconfig()
                ? Leader.buildInformAndActivePacket(proposal.zxid(), proposal.nextLeader(), proposal.bytes())
                : Packets.of(Packets.INFORM, proposal.zxid(), proposal.bytes());
    }

    long queuedBytes() {
        Link out = link;
        return unsentBytes + (out == null ? 0 : out.queuedBytes());
    }

    void close(String reason) {
        Link out = link;
        if (out != null) {
            out.close(reason);
        } else {
            // On a thread of its own: closing a TLS socket waits for a write that is stuck.
            Thread closer = new Thread(connection::close, "orca-link-closer");
            closer.setDaemon(true);
            closer.start();
        }
    }

    OwedAnswers owed() {
        return owed;
    }

    long server() {
        return server;
    }

    boolean isOrca() {
        return orca;
    }

    @Nullable
    Link link() {
        return link;
    }

    long persisted() {
        return persisted;
    }

    void persisted(long zxid) {
        persisted = Math.max(persisted, zxid);
    }

    private Proposal nextUnsent() {
        Proposal proposal = unsent.remove();
        unsentBytes -= weight(proposal);
        return proposal;
    }

    /** A proposal is held parsed as well as serialised. */
    static long weight(Proposal proposal) {
        return proposal.bytes().length + 256L;
    }
}
