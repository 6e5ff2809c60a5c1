package dev.orca.cad;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the ensemble remembers across leaders and restarts. The leader hands it to every learner, and a new leader
 * starts from the newest copy in its quorum.
 *
 * @param version the epoch in the high half and a count in the low, like a zxid
 * @param modes the mode that each server was last seen with; ZooKeeper itself counts as stock
 * @param witnesses the voters that were last seen as witnesses
 * @param expiryOwed a loss was accepted, and the sessions from before it are not all closed yet
 */
public record Roster(long version, Map<Long, Mode> modes, Set<Long> witnesses, boolean expiryOwed) {
    public static final Roster EMPTY = new Roster(0, Map.of(), Set.of(), false);

    public Roster {
        modes = Map.copyOf(modes);
        witnesses = Set.copyOf(witnesses);
    }

    public Roster newer(Roster other) {
        return other.version > version ? other : this;
    }

    public Roster seen(long server, Mode mode, long epochStart) {
        if (mode.equals(modes.get(server))) {
            return this;
        }
        Map<Long, Mode> next = new HashMap<>(modes);
        next.put(server, mode);
        return new Roster(nextVersion(epochStart), next, witnesses, expiryOwed);
    }

    public Roster seenAsWitness(long server, boolean witness, long epochStart) {
        Set<Long> next = new HashSet<>(witnesses);
        boolean news = witness ? next.add(server) : next.remove(server);
        return news ? new Roster(nextVersion(epochStart), modes, next, expiryOwed) : this;
    }

    public Roster withExpiryOwed(boolean owed, long epochStart) {
        return owed == expiryOwed ? this : new Roster(nextVersion(epochStart), modes, witnesses, owed);
    }

    /** Owes the expiry, in a roster that is newer than any up to that version. */
    public Roster owingExpiryAbove(long other) {
        return expiryOwed && version > other ? this : new Roster(nextVersion(other), modes, witnesses, true);
    }

    /** The configured rule once every voter has been seen with it, and {@code disk} until then. */
    public WriteRule writesInForce(WriteRule configured, Set<Long> voters) {
        return obstacle(configured, voters).isPresent() ? WriteRule.DISK : configured;
    }

    /** Why the configured rule is not in force, if it is not. */
    public Optional<String> obstacle(WriteRule configured, Set<Long> voters) {
        if (configured == WriteRule.DISK) {
            return Optional.empty();
        }
        for (long voter : new TreeSet<>(voters)) {
            Mode mode = modes.get(voter);
            if (mode == null) {
                return Optional.of("server " + voter + " has not been seen yet");
            }
            if (mode.writes() != configured) {
                return Optional.of("server " + voter + " was last seen in mode " + mode.name());
            }
        }
        return Optional.empty();
    }

    private long nextVersion(long epochStart) {
        return Math.max(version, epochStart) + 1;
    }
}
