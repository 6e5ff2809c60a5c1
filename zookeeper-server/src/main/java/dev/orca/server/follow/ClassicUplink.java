package dev.orca.server.follow;

import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.ReadGate;
import dev.orca.cad.WriteRule;
import dev.orca.server.engine.Term;
import dev.orca.server.link.Link;
import dev.orca.server.link.Packets;
import java.io.IOException;
import java.util.ArrayDeque;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.SyncRequest;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.server.quorum.QuorumPacket;

/**
 * The exchange in ZooKeeper's own protocol: with a ZooKeeper leader, or with an observer master.
 *
 * <p>Every question travels as a {@code sync}. Its answer also means that all which had been applied here when it was
 * sent is durable, and so an observer behind a master needs no message of Orca's to keep the read promise.
 */
final class ClassicUplink implements Uplink {
    /** How often the durable index is fetched when no client needs it, to keep the changed paths few. */
    private static final long REFRESH_NANOS = 1_000_000_000;

    private record Asked(long ticket, long applied) {}

    private final Term term;
    private final ReadGate gate;
    private final Link link;

    private final boolean observer;
    private final Mode mode;
    private final ArrayDeque<Long> unacknowledged = new ArrayDeque<>();
    private final ArrayDeque<Asked> asked = new ArrayDeque<>();
    private Asked newest = new Asked(0, 0);
    private long askedAt;

    ClassicUplink(Term term, Link link, boolean observer, Mode mode) {
        this.term = term;
        this.gate = term.gate();
        this.link = link;

        this.observer = observer;
        this.mode = mode;
        committed(gate.applied());
    }

    @Override
    public boolean receive(QuorumPacket packet) throws IOException {
        if (packet.getType() != Packets.SYNC) {
            return false;
        }
        Asked answered = asked.poll();
        if (answered == null) {
            throw new IOException("the leader answered a sync that was not sent");
        }
        gate.answered(answered.ticket());
        gate.durableThrough(answered.applied());
        return true;
    }

    @Override
    public void logged(long zxid) {
        if (!observer) {
            unacknowledged.add(zxid);
        }
    }

    @Override
    public void committed(long zxid) {
        if (!mode.writes().acknowledgesEarly()) {
            gate.durableThrough(zxid);
        }
    }

    @Override
    public void burst(long now) throws IOException {
        Progress progress =
                term.journal().advance(observer ? WriteRule.MEMORY : WriteRule.DISK, term.flushThrough(), now);
        // ZooKeeper wants one for each proposal.
        while (!unacknowledged.isEmpty() && unacknowledged.element() <= progress.persisted()) {
            link.send(Packets.of(Packets.ACK, unacknowledged.remove()));
        }
        long covered = Math.max(gate.durable(), newest.applied());
        if (gate.applied() > covered && (gate.demand() > covered || now - askedAt >= REFRESH_NANOS)) {
            gate.admitBarrier();
        }
        long ticket = gate.question().ticket();
        if (ticket > newest.ticket()) {
            newest = new Asked(ticket, gate.applied());
            askedAt = now;
            asked.add(newest);
            link.send(Forwarded.packet(
                    new Request(null, 0, 0, OpCode.sync, RequestRecord.fromRecord(new SyncRequest("/")), null),
                    0,
                    false));
        }
    }

    @Override
    public boolean handBack() {
        return false;
    }

    @Override
    public Mode mode() {
        return mode;
    }
}
