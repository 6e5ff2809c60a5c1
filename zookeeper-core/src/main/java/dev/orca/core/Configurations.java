package dev.orca.core;

import dev.orca.cad.Quorum;
import java.util.Set;
import java.util.TreeSet;

/** The configuration in force, and the newest one that was proposed, which may be the same. */
public record Configurations(Configuration current, Configuration proposed) {
    public boolean changing() {
        return proposed.version() > current.version();
    }

    /** Whether a reconfig is pending that may give other servers a quorum. */
    public boolean changingVoters() {
        return changing() && !proposed.quorum().isSurelyLike(current.quorum());
    }

    /** A reconfig that is not known to be committed may be, so both must agree. */
    public Quorum quorum() {
        return changingVoters() ? current.quorum().and(proposed.quorum()) : current.quorum();
    }

    /** In either. */
    public boolean mayVote(long server) {
        return current.voters().contains(server) || proposed.voters().contains(server);
    }

    /** Of either. */
    public Set<Long> voters() {
        Set<Long> voters = new TreeSet<>(current.voters());
        voters.addAll(proposed.voters());
        return voters;
    }
}
