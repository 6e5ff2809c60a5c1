package dev.orca.core;

import dev.orca.cad.Quorum;
import java.util.Set;
import java.util.TreeSet;

/** The configuration in force, and the newest one that was proposed, which may be the same. */
public record Configurations(Configuration current, Configuration proposed) {
    public boolean changing() {
        return proposed.version() > current.version();
    }

    /** A reconfig that is not known to be committed may be, so both must agree. */
    public Quorum quorum() {
        boolean same = proposed.voters().equals(current.voters())
                && proposed.quorum().isPlainMajority()
                && current.quorum().isPlainMajority();
        return changing() && !same ? current.quorum().and(proposed.quorum()) : current.quorum();
    }

    /** Of either. */
    public Set<Long> voters() {
        Set<Long> voters = new TreeSet<>(current.voters());
        voters.addAll(proposed.voters());
        return voters;
    }
}
