package org.apache.zookeeper.server.quorum;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.apache.zookeeper.server.quorum.flexible.QuorumMaj;
import org.apache.zookeeper.server.quorum.flexible.QuorumOracleMaj;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;

/** Each method stands in for the constructor of {@link QuorumPeer} with its parameters, and makes the main class's peer. */
public final class FixturePeers {
    private FixturePeers() {}

    public static QuorumPeer create(
            Map<Long, QuorumServer> view,
            File data,
            File logs,
            int port,
            int election,
            long id,
            int tick,
            int init,
            int sync,
            int connect)
            throws IOException {
        return create(view, data, logs, port, election, id, tick, init, sync, connect, new QuorumMaj(view));
    }

    public static QuorumPeer create(
            Map<Long, QuorumServer> view,
            File data,
            File logs,
            int port,
            int election,
            long id,
            int tick,
            int init,
            int sync,
            int connect,
            String oracle)
            throws IOException {
        return create(
                view, data, logs, port, election, id, tick, init, sync, connect, new QuorumOracleMaj(view, oracle));
    }

    public static QuorumPeer create(
            Map<Long, QuorumServer> view,
            File data,
            File logs,
            int port,
            int election,
            long id,
            int tick,
            int init,
            int sync,
            int connect,
            QuorumVerifier quorum)
            throws IOException {
        InetSocketAddress clients = Objects.requireNonNullElse(view.get(id).clientAddr, new InetSocketAddress(port));
        QuorumPeer peer = new QuorumPeerMain().getQuorumPeer();
        peer.setMyid(id);
        peer.setElectionType(election);
        peer.setTickTime(tick);
        peer.setInitLimit(init);
        peer.setSyncLimit(sync);
        peer.setConnectToLearnerMasterLimit(connect);
        peer.setTxnFactory(new FileTxnSnapLog(logs, data));
        peer.setZKDatabase(new ZKDatabase(peer.getTxnFactory()));
        peer.setQuorumVerifier(quorum, false);
        peer.setCnxnFactory(ServerCnxnFactory.createFactory(clients, -1));
        return peer;
    }
}
