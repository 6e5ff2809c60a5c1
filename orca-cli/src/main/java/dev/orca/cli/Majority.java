package dev.orca.cli;

import dev.orca.cli.remote.Survey;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Whether some voters make a quorum, of which only those that serve now are counted on. */
record Majority(Set<Long> voters, Set<Long> serving, Set<Long> witnesses) {
    static Majority of(Survey survey) {
        return new Majority(survey.members().voters(), survey.serving(), survey.witnesses());
    }

    Majority with(long joining) {
        Set<Long> next = new TreeSet<>(voters);
        next.add(joining);
        return new Majority(next, serving, witnesses);
    }

    Majority without(long leaving) {
        Set<Long> next = new TreeSet<>(voters);
        next.remove(leaving);
        return new Majority(next, serving, witnesses);
    }

    /** For a server that has yet to start. */
    Majority countingOn(long server) {
        Set<Long> next = new TreeSet<>(serving);
        next.add(server);
        return new Majority(voters, next, witnesses);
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

    private Stream<Long> servingDataVoters() {
        return voters.stream().filter(id -> serving.contains(id) && !witnesses.contains(id));
    }

    private long trees() {
        return servingDataVoters().count();
    }

    /** A data voter that serves and could take the lead from that server. */
    Optional<Long> successorOf(long leaving) {
        return servingDataVoters().filter(id -> id != leaving).findFirst();
    }

    boolean hasTrees() {
        return Collections.disjoint(voters, witnesses) || trees() >= needed();
    }

    /** The voters that take over must not owe their quorum to a witness, which cannot give them a tree. */
    void requireTrees() {
        if (!hasTrees()) {
            throw new Failure(
                    "refused, since a witness holds no tree: %d of the voters %s would be serving with one, and %d must."
                                    .formatted(trees(), voters, needed())
                            + " Bring a data voter back, or use `orca member replace` with a new id");
        }
    }

    /** A server that is to go stays a voter of the others until they restart. */
    Majority servedOnlyBy(Set<Long> servers) {
        return new Majority(voters, servers, witnesses);
    }

    String describe() {
        return "%d of %d voters are serving, and %d must: %s."
                .formatted(
                        up(), voters.size(), needed(), margin() > 0 ? margin() + " more may fail" : "no more may fail");
    }
}
