package dev.orca.server.txn;

import dev.orca.cad.LostRanges;
import dev.orca.cad.Mode;
import dev.orca.core.Database;
import dev.orca.core.Entry;
import dev.orca.core.Proposal;
import dev.orca.core.Write;
import dev.orca.core.wire.Packet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.SessionExpiredException;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.common.Time;
import org.apache.zookeeper.server.DataTree.ProcessTxnResult;
import org.apache.zookeeper.server.InlinePrep;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.quorum.Leader;
import org.apache.zookeeper.server.quorum.LeaderZooKeeperServer;
import org.apache.zookeeper.server.quorum.LearnerSessionTracker;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.jspecify.annotations.Nullable;

/** The core's {@link Database}: the tree and the sessions of one of ZooKeeper's servers. */
public final class ServerDatabase implements Database {
    private final ZooKeeperServer server;
    private final boolean leads;
    private final InlinePrep prep;
    private final DurableWrites durableWrites;
    private final IntConsumer onProposed;

    /** @param onProposed hears the size of each transaction that this server makes */
    public ServerDatabase(
            ZooKeeperServer server, Mode mode, List<String> durablePaths, boolean leads, IntConsumer onProposed) {
        this.server = server;
        this.leads = leads;
        this.prep = new InlinePrep(server, new SystemNodes(!mode.equals(Mode.STOCK)));
        this.durableWrites = new DurableWrites(server, durablePaths);
        this.onProposed = onProposed;
    }

    public OrcaTree tree() {
        return (OrcaTree) server.getZKDatabase().getDataTree();
    }

    @Override
    public long lastZxid() {
        return server.getLastProcessedZxid();
    }

    @Override
    public TreeVersion version() {
        return new TreeVersion(tree().live(), tree().version());
    }

    /** Each is serialised only when it is sent. */
    @Override
    public List<Entry> recent() {
        return server.getZKDatabase().getCommittedLog().stream()
                .map(ServerDatabase::entry)
                .toList();
    }

    public static Entry entry(Leader.Proposal committed) {
        return new Entry() {
            @Override
            public long zxid() {
                return committed.getZxid();
            }

            @Override
            public byte[] bytes() {
                return committed.getQuorumPacket().getData();
            }
        };
    }

    @Override
    public LostRanges lostRanges() {
        return EpochEnds.read(server.getZKDatabase());
    }

    /** For a sync, which is in no metric. */
    public Transaction parse(byte[] transaction) throws IOException {
        return new Transaction(this, SerializeUtils.deserializeTxn(transaction).toRequest(), transaction);
    }

    @Override
    public Proposal parseProposal(byte[] transaction) throws IOException {
        Transaction proposal = parse(transaction);
        ServerMetrics.getMetrics().LEARNER_PROPOSAL_RECEIVED_COUNT.add(1);
        proposal.request().logLatency(ServerMetrics.getMetrics().PROPOSAL_LATENCY);
        return proposal;
    }

    @Override
    public Write parseWrite(Packet packet, Object owner) throws IOException {
        Request request = RequestWrite.parse(packet);
        request.setOwner(owner);
        return new RequestWrite(this, request);
    }

    @Nullable
    Transaction prepare(Request write, long lastProposed) {
        byte[] bytes = prep.prepare(write, lastProposed);
        return bytes == null ? null : proposed(write, bytes);
    }

    @Override
    public Proposal openEpoch(long epochStart, long applied) {
        Request opening = prep.own(EpochEnds.opening(server.getZKDatabase(), epochStart, applied));
        return proposed(opening, opening.getSerializeData());
    }

    private Transaction proposed(Request request, byte[] bytes) {
        onProposed.accept(bytes.length);
        ServerMetrics.getMetrics().PROPOSAL_COUNT.add(1);
        return new Transaction(this, request, bytes);
    }

    ProcessTxnResult apply(Request committed, boolean awaited) {
        ServerMetrics metrics = ServerMetrics.getMetrics();
        long now = Time.currentWallTime();
        committed.logLatency(leads ? metrics.QUORUM_ACK_LATENCY : metrics.COMMIT_PROPAGATION_LATENCY, now);
        (leads ? metrics.COMMIT_COUNT : metrics.LEARNER_COMMIT_RECEIVED_COUNT).add(1);
        ProcessTxnResult result = server.processTxn(committed);
        // ZooKeeper does the rest itself when it answers a client.
        if (!awaited) {
            committed.logLatency(metrics.PROPAGATION_LATENCY, now);
            if (committed.type == OpCode.closeSession) {
                disconnect(server.getServerCnxnFactory(), committed.sessionId);
                disconnect(server.getSecureServerCnxnFactory(), committed.sessionId);
            }
        }
        return result;
    }

    private static void disconnect(@Nullable ServerCnxnFactory connections, long session) {
        if (connections != null) {
            connections.closeSession(session, ServerCnxn.DisconnectReason.CLIENT_CLOSED_SESSION);
        }
    }

    DurableWrites durableWrites() {
        return durableWrites;
    }

    @Override
    public List<Write> expireAllSessions() {
        List<Write> closes = new ArrayList<>();
        for (long session : server.getZKDatabase().getSessionWithTimeOuts().keySet()) {
            server.getSessionTracker().setSessionClosing(session);
            closes.add(new RequestWrite(this, new Request(null, session, 0, OpCode.closeSession, null, null)));
        }
        return closes;
    }

    @Override
    public void renewSession(long session, int timeoutMillis) {
        server.getSessionTracker().touchSession(session, timeoutMillis);
    }

    @Override
    public boolean moveSession(long session, int timeoutMillis, @Nullable Object learner) {
        boolean lives = (learner != null && server instanceof LeaderZooKeeperServer leader)
                ? leader.checkIfValidGlobalSession(session, timeoutMillis)
                : server.getSessionTracker().touchSession(session, timeoutMillis);
        try {
            if (lives) {
                server.setOwner(session, learner == null ? ServerCnxn.me : learner);
            }
            return lives;
        } catch (SessionExpiredException e) {
            return false;
        }
    }

    @Override
    public boolean keepSession(long session, @Nullable Object learner) {
        try {
            server.getSessionTracker().checkGlobalSession(session, learner == null ? ServerCnxn.me : learner);
            return true;
        } catch (KeeperException e) {
            return false;
        }
    }

    @Override
    public Map<Long, Integer> takeActiveSessions() {
        return ((LearnerSessionTracker) server.getSessionTracker()).snapshot();
    }
}
