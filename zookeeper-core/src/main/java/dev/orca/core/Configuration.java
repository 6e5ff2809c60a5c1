package dev.orca.core;

import dev.orca.cad.Quorum;
import java.util.Set;

/**
 * Who votes.
 *
 * @param weightless voters that count for nothing, and so cannot lead
 * @param keepsThisLeader this server votes in it at the address that it has now
 * @param text as ZooKeeper writes it
 */
public record Configuration(long version, Quorum quorum, Set<Long> weightless, boolean keepsThisLeader, String text) {
    public Set<Long> voters() {
        return quorum.voters();
    }
}
