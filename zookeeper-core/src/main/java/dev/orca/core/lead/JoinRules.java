package dev.orca.core.lead;

import dev.orca.cad.Lineage;
import dev.orca.core.Configurations;
import dev.orca.core.Zxids;
import java.util.Optional;
import java.util.function.Supplier;

/** What a leader asks about a learner on its way in. */
final class JoinRules {
    private final Epoch epoch;
    private final Supplier<Optional<Broadcast>> broadcast;

    JoinRules(Epoch epoch, Supplier<Optional<Broadcast>> broadcast) {
        this.epoch = epoch;
        this.broadcast = broadcast;
    }

    /** A learner can store a configuration that this leader has committed sooner than this leader does. */
    boolean hasLaterConfiguration(Introduction who) {
        Configurations known = epoch.configurations();
        boolean activating = broadcast.get().isPresent()
                && who.configurationVersion() == known.proposed().version();
        return who.configurationVersion() > known.current().version() && !activating;
    }

    /**
     * It gave its promise to a would-be leader that got no further. Only for a server with no history beyond this
     * leader's: any other could win the election that its coming has caused.
     */
    boolean needsLaterEpoch(Introduction who, long epochStart) {
        return who.acceptedEpoch() > Zxids.epoch(epochStart)
                && who.hello().lineage().filter(epoch.lineage()::precedes).isPresent();
    }

    /** A ZooKeeper observer takes the new epoch before it logs a diff. One that is to vote could win without it. */
    boolean needsSnapshot(Introduction who, long zxid, LearnerLink link) {
        Lineage theirs = who.hello().lineage().orElse(Lineage.NONE);
        return (who.isZooKeeperObserver() && mayVote(who))
                || who.hello().wantsSnapshot()
                || (!who.isWitness()
                        && (link.insistsOnSnapshot() || epoch.lineage().startsAnotherEpoch(theirs, zxid)));
    }

    /**
     * A ZooKeeper observer does not stop early acknowledgement, and would store and show whatever it is sent. But nothing
     * becomes durable before a quorum has synced, and a reconfig that was cut short may need this observer for that.
     */
    boolean mustAwaitDurability(Feed feed) {
        Introduction who = feed.learner();
        return who.isZooKeeperObserver()
                && broadcast
                        .get()
                        .map(open -> open.gate().durable() < feed.cursor().zxid())
                        .orElse(!mayVote(who));
    }

    boolean maySync() {
        return broadcast.get().map(Broadcast::hasAppliedCommitted).orElse(true);
    }

    boolean mayVote(Introduction who) {
        return epoch.configurations().mayVote(who.server());
    }
}
