package dev.orca.cad;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Whose history a server holds, and how much of it must never be lost.
 *
 * <p>Zxids alone cannot say. Servers that were emptied or rolled back open an epoch whose number was used before, and
 * equal zxids then name different transactions. And a snapshot does not show which zxids its history skipped.
 *
 * @param openings the latest epochs that a quorum is known to have synced in, oldest first. Some may be missing
 * @param voters the voters of the last of those epochs
 * @param durable a transaction of this history that was safe from loss, or zero
 */
public record Lineage(EnsembleId id, List<Opening> openings, Set<Long> voters, long durable) {
    public static final Lineage NONE = new Lineage(EnsembleId.NONE, List.of(), Set.of(), 0);

    /** The only voter of an epoch that a standalone server opened. ZooKeeper allows no server this id. */
    public static final long STANDALONE_VOTER = -1;

    /** Older ones are forgotten. */
    public static final int MAX_OPENINGS = 256;

    /**
     * How an epoch began.
     *
     * @param token random; zero if the epoch's leader kept no lineage
     * @param base the last zxid that its leader inherited
     * @param withLoss an operator had accepted a loss
     */
    public record Opening(long epoch, long token, long base, boolean withLoss) {
        public static Opening anonymous(long epoch) {
            return new Opening(epoch, 0, epoch << 32, false);
        }

        boolean skips(long zxid) {
            return base < zxid && epochOf(zxid) < epoch;
        }
    }

    /** How a server's history relates to another. */
    public enum Fit {
        /** The other has all that this server knows to be durable. */
        CONTAINED,
        /** Nothing shows that it has not. */
        UNKNOWN,
        /** They give the same epoch to different leaders, but this server knows of nothing durable from there on. */
        FORKED,
        /** The other lacks something durable, and an operator has accepted that. */
        GIVEN_UP,
        /** The other lacks something durable. */
        LACKING,
        /** The other is another ensemble's. */
        FOREIGN;

        /** Whether following the other takes an operator's consent. */
        public boolean refuses() {
            return this == LACKING || this == FOREIGN;
        }

        /** Whether a zxid that both have names the same transaction, for all that is known. */
        public boolean sharesZxids() {
            return this == CONTAINED || this == UNKNOWN;
        }
    }

    public Lineage {
        openings = List.copyOf(openings.subList(Math.max(0, openings.size() - MAX_OPENINGS), openings.size()));
        voters = Set.copyOf(voters);
    }

    /** The last epoch in the openings, or zero. */
    public long epoch() {
        return openings.isEmpty() ? 0 : openings.get(openings.size() - 1).epoch();
    }

    /** Judges another server's history, whose latest epochs may be missing from its lineage. */
    public Fit within(Lineage other) {
        if (id.conflictsWith(other.id)) {
            return Fit.FOREIGN;
        }
        boolean forked = false;
        boolean contained = false;
        for (Opening opening : other.openings) {
            forked |= contradicts(opening);
            if (opening.skips(durable) || (forked && opening.epoch() <= epochOf(durable))) {
                return opening.withLoss() ? Fit.GIVEN_UP : Fit.LACKING;
            }
            contained |= opening.token() != 0 && epochOf(opening.base()) == epochOf(durable);
        }
        if (forked) {
            return Fit.FORKED;
        }
        boolean sameLeader = other.openings.stream()
                .anyMatch(opening ->
                        opening.epoch() == epochOf(durable) && opening.token() != 0 && openings.contains(opening));
        return sameLeader && (contained || other.epoch() == epochOf(durable)) ? Fit.CONTAINED : Fit.UNKNOWN;
    }

    /** Judges the history of a leader, whose lineage ends with its own epoch. */
    public Fit under(Lineage leader) {
        Fit fit = within(leader);
        return fit != Fit.FOREIGN && leader.epoch() < epochOf(durable) ? Fit.LACKING : fit;
    }

    /** Why this server must not follow a leader with that lineage, in its own words. */
    public String explain(Fit fit, long leader, Lineage leaders) {
        return fit == Fit.FOREIGN
                ? "server %d has the data of another ensemble, %s, and this server that of %s"
                        .formatted(leader, leaders.id.name(), id.name())
                : "the history of server %d lacks transaction 0x%x, which this server knows to be durable"
                        .formatted(leader, durable);
    }

    /** True if this server has been in a later epoch than that leader's, which may so be deposed. */
    public boolean isBeyond(Lineage leader) {
        return leader.epoch() < Math.max(epoch(), epochOf(durable));
    }

    /** Whether an operator has accepted the loss of this zxid. */
    public boolean gaveUp(long zxid) {
        return openings.stream().anyMatch(opening -> opening.withLoss() && opening.skips(zxid));
    }

    private boolean contradicts(Opening other) {
        return openings.stream().anyMatch(own -> own.epoch() == other.epoch() && own.token() != other.token());
    }

    /** With an epoch that replaces any of its number or above. */
    public Lineage opened(Opening opening, Set<Long> itsVoters) {
        List<Opening> next =
                openings.stream().filter(old -> old.epoch() < opening.epoch()).collect(Collectors.toList());
        next.add(opening);
        return new Lineage(id, next, itsVoters, durable);
    }

    /**
     * What a server keeps when it takes on a leader's history, before a quorum has. If none ever does, a later leader
     * may bring back what this epoch skips, so its opening is left out. An accepted loss is kept at once: it only
     * excuses.
     */
    public Lineage joining(Lineage leader) {
        List<Opening> settled = new ArrayList<>(leader.openings);
        Set<Long> theirVoters = leader.voters;
        if (!settled.isEmpty()) {
            Opening last = settled.get(settled.size() - 1);
            if (!last.withLoss() && !openings.contains(last)) {
                settled.remove(settled.size() - 1);
                theirVoters = settled.equals(openings) ? voters : Set.of();
            }
        }
        // Under a leader without an id, the servers that store this one may be replaced by some that never saw it.
        EnsembleId next = leader.id.exists() ? leader.id : id.withBound(false);
        return new Lineage(next, settled, theirVoters, within(leader) == Fit.GIVEN_UP ? 0 : durable);
    }

    /** What it keeps once a quorum has. */
    public Lineage joined(Lineage leader) {
        return new Lineage(id, leader.openings, leader.voters, durable);
    }

    public Lineage withId(EnsembleId next) {
        return new Lineage(next, openings, voters, durable);
    }

    public Lineage withVoters(Set<Long> next) {
        return new Lineage(id, openings, next, durable);
    }

    /** The start of an epoch is no transaction, and another server may name the same state by an earlier zxid. */
    public Lineage withDurable(long zxid) {
        return new Lineage(id, openings, voters, zxid < 0 || (int) zxid == 0 ? 0 : zxid);
    }

    private static long epochOf(long zxid) {
        return zxid >> 32;
    }
}
