package dev.orca.faults.simulation;

import dev.orca.cad.Quorum;
import java.util.Set;
import java.util.TreeSet;

/**
 * The voters from one zxid on. All other servers are observers.
 *
 * @param joint what decides until the reconfig is known to be committed
 */
record Membership(long zxid, Quorum quorum, Quorum joint) {
    static Membership initial(Set<Long> voters) {
        Quorum quorum = Quorum.majority(voters);
        return new Membership(0, quorum, quorum);
    }

    Membership next(long reconfigZxid, Set<Long> voters) {
        Quorum next = Quorum.majority(voters);
        return new Membership(reconfigZxid, next, quorum.and(next));
    }

    boolean votes(long server) {
        return quorum.voters().contains(server);
    }

    int size() {
        return quorum.voters().size();
    }

    @Override
    public String toString() {
        return new TreeSet<>(quorum.voters()).toString();
    }
}
