package dev.orca.server.follow;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Lineage.Fit;
import dev.orca.cad.Lineage.Opening;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Refusal;
import dev.orca.server.engine.LineageKeeper;
import dev.orca.server.engine.Replica;
import dev.orca.server.link.Packets;
import dev.orca.server.storage.folder.Refusals;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.jspecify.annotations.Nullable;

/**
 * A learner's side of the {@link Lineage}, for one handshake. A leader that keeps a lineage does the judging. Any other
 * is judged here, by its epoch and by the zxid that it syncs to.
 */
final class LineageCheck {
    private final Replica replica;
    private final QuorumPeer peer;
    private final LineageKeeper keeper;
    private final Refusals refusals;
    private final Lineage own;
    private final boolean observer;

    private @Nullable Lineage leaders;
    private Fit fit = Fit.UNKNOWN;
    private boolean leaderIsSound;
    private boolean keepsLineage;

    LineageCheck(Replica replica, boolean observer) {
        this.replica = replica;
        this.peer = replica.peer();
        this.keeper = replica.lineage();
        this.refusals = replica.storage().refusals();
        this.own = keeper.get();
        this.observer = observer;
    }

    /** Throws if the packet turns this server away. */
    QuorumPacket unlessRefusal(QuorumPacket packet) throws IOException {
        if (packet.getType() == Packets.REFUSAL) {
            throw refuse(Control.refusal(packet.getData()));
        }
        return packet;
    }

    void beforePromise(Optional<Hello> leader, long epoch) throws IOException {
        // An observer master hides which leader it follows, and passes on commits that may not be durable.
        boolean behindMaster = leader.isEmpty() && observer && peer.getObserverMasterPort() > 0;
        leaderIsSound = !behindMaster && !leader.orElse(Hello.ZOOKEEPER).mode().weak();
        keepsLineage = leader.flatMap(Hello::lineage).isPresent();
        if (behindMaster) {
            judge(own.withId(EnsembleId.NONE), epoch < Zxids.epoch(own.durable()) ? Fit.LACKING : Fit.UNKNOWN);
        } else if (!keepsLineage) {
            offered(own.withId(EnsembleId.NONE).opened(Opening.anonymous(epoch), peer.getCurrentAndNextConfigVoters()));
        }
    }

    /** The leader's lineage, which ends with its epoch. */
    void offered(Lineage leader) throws IOException {
        Fit found = own.under(leader);
        judge(leader, found == Fit.CONTAINED && !keepsLineage ? Fit.UNKNOWN : found);
    }

    private void judge(Lineage leader, Fit found) throws IOException {
        if (found.refuses()) {
            String reason = LineageKeeper.explain(found, own, leaderId(), leader);
            // It may be a deposed leader that has yet to notice. One of those is gone by the next try.
            boolean mayBeDeposed = own.hasLeft(leader) && !refusals.reason().equals(Optional.of(reason));
            throw refuse(new Refusal(reason, !mayBeDeposed));
        }
        Optional<String> earlier = refusals.onRecord();
        if (earlier.isPresent() && found != Fit.CONTAINED && found != Fit.GIVEN_UP && !sharesIdWith(leader)) {
            throw refuse(new Refusal(earlier.get(), true));
        }
        leaders = leader;
        fit = found;
    }

    /** Without a durable zxid, the id is all that a refusal can have been about. */
    private boolean sharesIdWith(Lineage leader) {
        return own.durable() == 0
                && own.id().exists()
                && own.id().value() == leader.id().value();
    }

    /** The packet that starts a sync says where the leader cuts this server's log, or how far its own history goes. */
    void beforeSync(QuorumPacket start) throws IOException {
        boolean startsSync = Set.of(Packets.DIFF, Packets.TRUNC, Packets.SNAP).contains(start.getType());
        if (startsSync && start.getZxid() < own.durable() && fit != Fit.GIVEN_UP) {
            if (leaders != null && leaders.epoch() == keeper.joinedEpoch() && !keepsLineage) {
                // ZooKeeper's leader tells of a commit before it applies it, and syncs from what it has applied.
                throw new IOException("the leader has yet to apply " + Zxids.hex(own.durable()) + "; joining again");
            }
            throw refuse(new Refusal(LineageKeeper.explain(Fit.LACKING, own, leaderId(), Lineage.NONE), true));
        }
    }

    Fit fit() {
        return fit;
    }

    /** The leader's history is on disk. */
    void synced() throws IOException {
        if (leaders != null) {
            keeper.join(leaders, leaderIsSound);
        }
    }

    /** The leader's lineage again, once a quorum has synced. Its id may be bound now. */
    void confirmed(Lineage leader) {
        if (leader.id().bound()) {
            keeper.name(leader.id());
        }
    }

    private long leaderId() {
        return peer.getCurrentVote().getId();
    }

    private IOException refuse(Refusal refusal) {
        try {
            refusals.refuse(leaderId(), refusal.reason(), refusal.hasQuorum());
        } catch (IOException e) {
            return replica.diskFailed(e);
        }
        return new IOException("not following: " + refusal.reason());
    }
}
