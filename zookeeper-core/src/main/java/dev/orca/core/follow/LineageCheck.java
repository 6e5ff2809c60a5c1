package dev.orca.core.follow;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Lineage.Fit;
import dev.orca.core.Self;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.Refusal;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A learner's side of the {@link Lineage}, for one handshake. A leader that keeps a lineage does the judging. Any other
 * is judged here, by its epoch and by the zxid that it syncs to.
 */
final class LineageCheck {
    private final Self self;
    private final LearnerStore store;
    private final Seat seat;
    private final Lineage own;

    private @Nullable Lineage leaders;
    private @Nullable String refusalAtSync;
    private Fit fit = Fit.UNKNOWN;
    private boolean leaderIsSound;
    private boolean keepsLineage;

    LineageCheck(Self self, LearnerStore store, Seat seat) {
        this.self = self;
        this.store = store;
        this.seat = seat;
        this.own = self.lineage();
    }

    /** Throws if the packet turns this server away. */
    Packet unlessRefusal(Packet packet) throws IOException {
        if (packet.type() == Packet.REFUSAL) {
            throw refuse(Control.refusal(packet.data()));
        }
        return packet;
    }

    void beforePromise(Optional<Hello> leader, long epoch) throws IOException {
        // An observer master passes on commits that may not be durable.
        boolean behindMaster = leader.isEmpty() && seat.behindMaster();
        leaderIsSound = !behindMaster && !leader.orElse(Hello.ZOOKEEPER).mode().weak();
        keepsLineage = leader.flatMap(Hello::lineage).isPresent();
        if (behindMaster) {
            judge(own.withId(EnsembleId.NONE), epoch < Zxids.epoch(own.durable()) ? Fit.LACKING : Fit.UNKNOWN);
        } else if (!keepsLineage) {
            offered(own.withId(EnsembleId.NONE)
                    .opened(
                            Lineage.Opening.anonymous(epoch),
                            store.configurations().voters()));
        }
    }

    /** The leader's lineage, which ends with its epoch. */
    void offered(Lineage leader) throws IOException {
        Fit found = own.under(leader);
        judge(leader, found == Fit.CONTAINED && !keepsLineage ? Fit.UNKNOWN : found);
    }

    private void judge(Lineage leader, Fit found) throws IOException {
        if (found.refuses()) {
            String reason = own.explain(found, seat.leader(), leader);
            if (!keepsLineage && !own.isBeyond(leader) && leader.epoch() == store.acceptedEpoch()) {
                // It may only have picked this epoch's number too. It gets no promise, and starts no sync without a
                // quorum.
                refusalAtSync = reason;
                return;
            }
            // It may be a deposed leader that has yet to notice. One of those is gone by the next try.
            boolean mayBeDeposed = own.isBeyond(leader) && !store.lastRefusal().equals(Optional.of(reason));
            throw refuse(new Refusal(reason, !mayBeDeposed));
        }
        Optional<String> earlier = store.refusalOnRecord();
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
    void beforeSync(Packet start) throws IOException {
        boolean startsSync = Set.of(Packet.DIFF, Packet.TRUNC, Packet.SNAP).contains(start.type());
        if (refusalAtSync != null) {
            throw refuse(new Refusal(refusalAtSync, true));
        }
        if (startsSync && start.zxid() < own.durable() && fit != Fit.GIVEN_UP) {
            if (leaders != null && leaders.epoch() == store.joinedEpoch() && !keepsLineage) {
                // ZooKeeper's leader tells of a commit before it applies it, and syncs from what it has applied.
                throw new IOException("the leader has yet to apply " + Zxids.hex(own.durable()) + "; joining again");
            }
            throw refuse(new Refusal(own.explain(Fit.LACKING, seat.leader(), Lineage.NONE), true));
        }
    }

    Fit fit() {
        return fit;
    }

    /** The leader's history is on disk. */
    void synced() throws IOException {
        if (leaders != null) {
            store.joinLineage(leaders, leaderIsSound);
        }
    }

    /** The leader's lineage again, once a quorum has synced. Its id may be bound now. */
    void confirmed(Lineage leader) {
        if (leader.id().bound()) {
            self.nameEnsemble(leader.id());
        }
    }

    private IOException refuse(Refusal refusal) throws IOException {
        store.refuse(seat.leader(), refusal);
        return new IOException("not following: " + refusal.reason());
    }
}
