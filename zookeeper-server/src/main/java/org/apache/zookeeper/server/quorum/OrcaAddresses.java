package org.apache.zookeeper.server.quorum;

import dev.orca.server.address.OwnName;
import dev.orca.server.address.Wildcards;
import org.apache.zookeeper.KeeperException.BadArgumentsException;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.jspecify.annotations.NullMarked;

/** Applies {@link OwnName} and {@link Wildcards} to a peer's quorum and election addresses. Internal to Orca. */
@NullMarked
public final class OrcaAddresses {
    private OrcaAddresses() {}

    /** Before its first vote, since it could win and then not open the quorum port. */
    static void awaitOwn(QuorumPeer peer) {
        if (!peer.getQuorumListenOnAllIPs()) {
            for (String host : peer.getElectionAddress().getAllHostStrings()) {
                OwnName.await("server." + peer.getMyId(), host);
            }
        }
        peer.recreateSocketAddresses(peer.getMyId());
        Wildcards.warnOfOthers(peer.getQuorumVerifier(), peer.getMyId());
    }

    /** Whichever has a wildcard, this peer's configurations or one that it has heard, takes the other's address. */
    static void reconcile(QuorumPeer peer, QuorumVerifier heard) {
        long self = peer.getMyId();
        synchronized (peer.QV_LOCK) {
            QuorumVerifier current = peer.getQuorumVerifier();
            QuorumVerifier proposed = peer.getLastSeenQuorumVerifier();
            boolean nameless = Wildcards.hasWildcard(current, self);
            Wildcards.fill(heard, proposed);
            Wildcards.fill(heard, current);
            Wildcards.fill(proposed, heard);
            Wildcards.fill(current, heard);
            if (nameless && !Wildcards.hasWildcard(current, self)) {
                peer.setQuorumListenOnAllIPs(true);
                peer.recreateSocketAddresses(self);
            }
        }
    }

    /** Stands in for the last check of a reconfig. */
    public static boolean isQuorumSynced(Leader leader, QuorumVerifier next) throws BadArgumentsException {
        Wildcards.checkReconfig(leader.self.getQuorumVerifier(), next);
        return leader.isQuorumSynced(next) && (!(leader instanceof OrcaLeader orca) || orca.hasTreesFor(next));
    }
}
