package dev.orca.core.repair;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds the leader for a server that takes a lost reconfig for pending. ZooKeeper's election would wait for ever for a
 * quorum of that configuration to name the leader. Here a quorum of the one in force is enough.
 */
public final class LaterLeader {
    /** For the election to find the leader by itself, or to take a newer configuration from its vote. */
    private static final Duration GRACE = Duration.ofMillis(500);

    private final Map<Long, Long> leaderOf = new HashMap<>();
    private OptionalLong found = OptionalLong.empty();
    private long foundAt;

    /**
     * Takes a voter's newest vote.
     *
     * @param leader empty unless the voter follows or is a leader of a later epoch than the reconfig's
     */
    public void note(long voter, OptionalLong leader, Predicate<Set<Long>> isQuorum, long nowNanos) {
        leaderOf.remove(voter);
        leader.ifPresent(named -> leaderOf.put(voter, named));
        OptionalLong before = found;
        found = leaderOf.values().stream()
                .filter(named -> named.equals(leaderOf.get(named)) && isQuorum.test(followersOf(named)))
                .mapToLong(Long::longValue)
                .max();
        foundAt = found.equals(before) ? foundAt : nowNanos;
    }

    private Set<Long> followersOf(long leader) {
        return leaderOf.entrySet().stream()
                .filter(vote -> vote.getValue() == leader)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** The leader, once the election has had its time to find it. */
    public OptionalLong missed(long nowNanos) {
        return nowNanos - foundAt > GRACE.toNanos() ? found : OptionalLong.empty();
    }

    public void forget() {
        leaderOf.clear();
        found = OptionalLong.empty();
    }
}
