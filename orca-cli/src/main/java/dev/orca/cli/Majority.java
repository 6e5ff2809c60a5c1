package dev.orca.cli;

import java.util.Set;
import java.util.TreeSet;

/** Whether some voters make a quorum, of which only those that serve now are counted on. */
record Majority(Set<Long> voters, Set<Long> serving) {
    Majority with(long joining) {
        Set<Long> next = new TreeSet<>(voters);
        next.add(joining);
        return new Majority(next, serving);
    }

    Majority without(long leaving) {
        Set<Long> next = new TreeSet<>(voters);
        next.remove(leaving);
        return new Majority(next, serving);
    }

    /** For a server that has yet to start. */
    Majority countingOn(long server) {
        Set<Long> next = new TreeSet<>(serving);
        next.add(server);
        return new Majority(voters, next);
    }

    private long up() {
        return voters.stream().filter(serving::contains).count();
    }

    private int needed() {
        return voters.size() / 2 + 1;
    }

    /** How many more voters may fail. */
    long margin() {
        return up() - needed();
    }

    void require() {
        if (margin() < 0) {
            throw new Failure(
                    "refused, since it would cost the quorum: %d of the voters %s would be serving, and %d must"
                            .formatted(up(), voters, needed()));
        }
    }

    String describe() {
        return "%d of %d voters are serving, and %d must: %s."
                .formatted(
                        up(), voters.size(), needed(), margin() > 0 ? margin() + " more may fail" : "no more may fail");
    }
}
