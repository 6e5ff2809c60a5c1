package dev.orca.core.follow;

import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.Question;
import dev.orca.cad.ReadGate;
import dev.orca.cad.WriteRule;
import dev.orca.core.role.Pipeline;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.function.Consumer;

/**
 * The exchange in ZooKeeper's own protocol: with a ZooKeeper leader, or with an observer master.
 *
 * <p>Every question travels as a {@code sync}. Its answer also means that all which had been applied here when it was
 * sent is durable, and so an observer behind a master needs no message of Orca's to keep the read promise.
 */
final class ClassicUplink implements Uplink {
    /** How often the durable index is fetched when no client needs it, to keep the changed paths few. */
    private static final long REFRESH_NANOS = 1_000_000_000;

    private record Asked(long ticket, boolean barrier, long applied) {}

    private final Pipeline pipeline;
    private final ReadGate gate;
    private final Consumer<Packet> leader;
    private final boolean observer;
    private final Mode mode;
    private final ArrayDeque<Long> unacknowledged = new ArrayDeque<>();
    private final ArrayDeque<Asked> asked = new ArrayDeque<>();

    private Asked newest = new Asked(0, false, 0);
    private long askedAt;

    ClassicUplink(Pipeline pipeline, Consumer<Packet> leader, boolean observer, Mode mode) {
        this.pipeline = pipeline;
        this.gate = pipeline.gate();
        this.leader = leader;
        this.observer = observer;
        this.mode = mode;
        committed(gate.applied());
    }

    @Override
    public boolean receive(Packet packet) throws IOException {
        if (packet.type() != Packet.SYNC) {
            return false;
        }
        Asked answered = asked.poll();
        if (answered == null) {
            throw new IOException("the leader answered a sync that was not sent");
        }
        gate.answered(answered.ticket());
        // An observer master that vouches also says how far the history is durable by now.
        gate.durableThrough(Math.max(answered.applied(), answered.barrier() ? 0 : packet.zxid()));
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
    public void burst(long now) {
        Progress progress = pipeline.advanceJournal(observer ? WriteRule.MEMORY : WriteRule.DISK, 0, now);
        // ZooKeeper wants one for each proposal.
        while (!unacknowledged.isEmpty() && unacknowledged.element() <= progress.persisted()) {
            leader.accept(Packet.of(Packet.ACK, unacknowledged.remove()));
        }
        long covered = Math.max(gate.durable(), newest.applied());
        if (gate.applied() > covered && (gate.demand() > covered || now - askedAt >= REFRESH_NANOS)) {
            gate.admitQuestion();
        }
        Question question = gate.question();
        if (question.ticket() > newest.ticket()) {
            newest = new Asked(question.ticket(), question.barrier(), gate.applied());
            askedAt = now;
            asked.add(newest);
            leader.accept(SessionPackets.sync(question));
        }
    }

    @Override
    public boolean handBack() {
        return false;
    }

    @Override
    public boolean knowsMode() {
        return true;
    }

    @Override
    public Mode mode() {
        return mode;
    }
}
