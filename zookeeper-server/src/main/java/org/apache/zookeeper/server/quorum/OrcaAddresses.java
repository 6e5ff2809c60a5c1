package org.apache.zookeeper.server.quorum;

import dev.orca.server.address.OwnName;
import org.jspecify.annotations.NullMarked;

/** Applies {@link OwnName} to a peer's quorum and election addresses. Internal to Orca. */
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
    }
}
