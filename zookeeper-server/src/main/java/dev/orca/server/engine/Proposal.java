package dev.orca.server.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig.ConfigException;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.apache.zookeeper.txn.SetDataTxn;
import org.jspecify.annotations.Nullable;

/** A transaction, parsed and in the one serialised form that both the log and the wire use. */
public final class Proposal {
    private final Request request;
    private final byte[] bytes;
    /** Who leads after this reconfig. Set when it commits, under the engine's lock. */
    private long nextLeader;

    public Proposal(Request request, byte[] bytes) {
        this.request = request;
        this.bytes = bytes;
    }

    public static Proposal parse(byte @Nullable [] bytes) throws IOException {
        if (bytes == null) {
            throw new IOException("a proposal has no transaction");
        }
        return new Proposal(SerializeUtils.deserializeTxn(bytes).toRequest(), bytes);
    }

    public long zxid() {
        return request.zxid;
    }

    public Request request() {
        return request;
    }

    public byte[] bytes() {
        return bytes;
    }

    public boolean isReconfig() {
        return request.getHdr().getType() == OpCode.reconfig;
    }

    /** The configuration that this reconfig proposes. */
    public QuorumVerifier configuration(QuorumPeer peer) throws IOException {
        return parseConfiguration(peer, ((SetDataTxn) request.getTxn()).getData());
    }

    public static QuorumVerifier parseConfiguration(QuorumPeer peer, byte[] text) throws IOException {
        try {
            return peer.configFromString(new String(text, UTF_8));
        } catch (ConfigException e) {
            throw new IOException("the leader sent a bad configuration", e);
        }
    }

    public long nextLeader() {
        return nextLeader;
    }

    public void setNextLeader(long server) {
        nextLeader = server;
    }
}
