package dev.orca.core.lead;

import dev.orca.cad.Quorum;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Packet;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a witness's sync starts. It must end up with every record from the floor on, and must not give up one that
 * it has acknowledged on the way. If the leader's log cannot do that, the witness waits until the floor has caught up.
 */
final class WitnessSync {
    /**
     * @param packet the first of the sync
     * @param after the witness is sent what follows this zxid
     */
    record Start(Packet packet, long after) {}

    private static final String AWAITS_FLOOR =
            "this witness waits until a quorum of data voters is up, since the leader"
                    + " cannot give it all that they lack. Bring them back, or turn the witness into a data voter";

    private static final String TOO_MANY = "this server cannot be a witness, since the data voters would be no quorum."
            + " Empty its dataDir, and start it without orca.witness";

    private final Epoch epoch;
    private final Introduction who;
    private final long epochStart;
    private final long claimed;

    private boolean planned;
    private @Nullable Start start;
    private OptionalLong awaitedFloor = OptionalLong.empty();

    /** @param claimed the end of its log, or none if it has none that this leader's can continue */
    WitnessSync(Epoch epoch, Introduction who, long epochStart, long claimed) {
        this.epoch = epoch;
        this.who = who;
        this.epochStart = epochStart;
        this.claimed = claimed;
    }

    /** Empty until it is known; a burst then follows. */
    Optional<Start> advance(Optional<Broadcast> broadcast, long applied) {
        if (isOneTooMany()) {
            return Optional.empty();
        }
        broadcast.ifPresent(open -> epoch.floor().raise(open.coordinator().floor()));
        long floor = epoch.floor().zxid();
        if (!planned) {
            planned = true;
            plan(floor, broadcast, applied);
        }
        if (awaitedFloor.isPresent() && floor >= awaitedFloor.getAsLong()) {
            start = new Start(Packet.of(Packet.REBASE, floor), floor);
        }
        return Optional.ofNullable(start);
    }

    private void plan(long floor, Optional<Broadcast> broadcast, long applied) {
        long inherited = epoch.lastInherited();
        boolean foreignBase = who.hello().reserve().orElseThrow().base() > floor;
        // A floor that nobody has kept up to date could be a whole history away.
        if (claimed == Zxids.NONE || foreignBase || (isNew() && (inherited > 0 || applied > 0))) {
            awaitFloor(broadcast);
        } else if (claimed > epochStart) {
            // It must be sent a pending reconfig again, since the sync names the configuration in force.
            startAt(epoch.configurations().changing() ? Math.min(claimed, applied) : claimed, floor, applied);
        } else if (Math.max(claimed, floor) >= inherited) {
            startAt(Math.min(claimed, inherited), floor, applied);
        } else {
            epoch.disk().aside(store -> lastShared(store, floor), shared -> {
                if (shared == Zxids.NONE) {
                    awaitFloor(broadcast);
                } else {
                    startAt(shared, floor, applied);
                }
                epoch.around().host().wake();
            });
        }
    }

    /** The zxid that the log goes on from, or none if the log does not reach back that far. */
    private long lastShared(LeaderStore store, long floor) throws IOException {
        long end = Math.max(claimed, floor);
        if (!store.logAfter(end, 1).isEmpty()) {
            return end;
        }
        long shared = Math.max(floor, store.lastLoggedThrough(end));
        return store.logAfter(shared, 1).stream().anyMatch(next -> next.zxid() > end) ? shared : Zxids.NONE;
    }

    private void startAt(long shared, long floor, long applied) {
        long after = Math.max(shared, floor);
        if (claimed <= floor) {
            start = new Start(Packet.of(Packet.REBASE, floor), floor);
        } else {
            start = new Start(
                    after == claimed
                            ? Packet.of(Packet.DIFF, Math.max(after, applied))
                            : Packet.of(Packet.TRUNC, after),
                    after);
        }
    }

    /** That floor covers whatever the witness has acknowledged, even if it has forgotten what. */
    private void awaitFloor(Optional<Broadcast> broadcast) {
        long proposed = broadcast.map(open -> open.proposer().lastProposed()).orElse(0L);
        awaitedFloor = OptionalLong.of(Math.max(epochStart, proposed));
        broadcast.ifPresent(open -> open.coordinator().needOnDisk(proposed));
        epoch.around().host().wake();
    }

    private boolean isNew() {
        return claimed <= 0
                && who.hello().lineage().filter(known -> known.id().exists()).isEmpty();
    }

    private boolean isOneTooMany() {
        Quorum quorum = epoch.configurations().current().quorum();
        Set<Long> dataVoters = new HashSet<>(quorum.voters());
        dataVoters.removeAll(epoch.around().self().roster().witnesses());
        return quorum.voters().contains(who.server()) && isNew() && !quorum.reachedBy(dataVoters);
    }

    /** What to tell the witness while it waits. */
    @Nullable
    String waiting() {
        return isOneTooMany() ? TOO_MANY : awaitedFloor.isPresent() ? AWAITS_FLOOR : null;
    }
}
