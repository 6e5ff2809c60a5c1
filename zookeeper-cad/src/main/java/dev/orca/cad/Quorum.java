package dev.orca.cad;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;

/** Which sets of servers may decide for the ensemble. */
public final class Quorum {
    private final Set<Long> voters;
    private final long[] ids;
    private final Predicate<Set<Long>> test;
    private final boolean plainMajority;
    /** The configurations that were joined to make this quorum; empty if it is just one. */
    private final List<Quorum> parts;

    private Quorum(Set<Long> voters, Predicate<Set<Long>> test, boolean plainMajority, List<Quorum> parts) {
        this.voters = Set.copyOf(voters);
        this.ids = voters.stream().mapToLong(Long::longValue).sorted().toArray();
        this.test = test;
        this.plainMajority = plainMajority;
        this.parts = List.copyOf(parts);
    }

    public static Quorum majority(Set<Long> voters) {
        Set<Long> all = Set.copyOf(voters);
        return new Quorum(
                all, servers -> servers.stream().filter(all::contains).count() > all.size() / 2, true, List.of());
    }

    /** A weighted or grouped quorum. The test is only ever given voters. */
    public static Quorum custom(Set<Long> voters, Predicate<Set<Long>> test) {
        Set<Long> all = Set.copyOf(voters);
        Predicate<Set<Long>> amongVoters = servers -> {
            Set<Long> voting = new HashSet<>(servers);
            voting.retainAll(all);
            return test.test(voting);
        };
        return new Quorum(all, amongVoters, false, List.of());
    }

    /** The quorum during a reconfig, which must satisfy both configurations. */
    public Quorum and(Quorum next) {
        Set<Long> both = new HashSet<>(voters);
        both.addAll(next.voters);
        List<Quorum> joined = new ArrayList<>(configurations());
        joined.addAll(next.configurations());
        return new Quorum(both, test.and(next.test), false, joined);
    }

    /** Both configurations during a reconfig, and otherwise this one. */
    public List<Quorum> configurations() {
        return parts.isEmpty() ? List.of(this) : parts;
    }

    public Set<Long> voters() {
        return voters;
    }

    public boolean isPlainMajority() {
        return plainMajority;
    }

    /** Weights and groups cannot be compared, so this is true only of plain majorities. */
    public boolean isSurelyLike(Quorum other) {
        return plainMajority && other.plainMajority && voters.equals(other.voters);
    }

    public boolean reachedBy(Set<Long> servers) {
        return test.test(servers);
    }

    /** The highest value that a quorum has reached, given each voter's. */
    public long highest(LongUnaryOperator valueOf) {
        if (plainMajority) {
            return highestOn(ids.length / 2 + 1, valueOf);
        }
        long best = 0;
        for (long id : ids) {
            long candidate = valueOf.applyAsLong(id);
            if (candidate > best && reachedBy(atLeast(candidate, valueOf))) {
                best = candidate;
            }
        }
        return best;
    }

    /** The highest value that {@code count} voters have reached, or zero if there are not that many. */
    public long highestOn(int count, LongUnaryOperator valueOf) {
        if (count > ids.length) {
            return 0;
        }
        long[] values = new long[ids.length];
        for (int i = 0; i < ids.length; i++) {
            values[i] = valueOf.applyAsLong(ids[i]);
        }
        Arrays.sort(values);
        return values[ids.length - count];
    }

    private Set<Long> atLeast(long value, LongUnaryOperator valueOf) {
        Set<Long> servers = new HashSet<>();
        for (long id : ids) {
            if (valueOf.applyAsLong(id) >= value) {
                servers.add(id);
            }
        }
        return servers;
    }
}
