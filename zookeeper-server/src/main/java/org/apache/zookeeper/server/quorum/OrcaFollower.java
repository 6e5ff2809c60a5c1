package org.apache.zookeeper.server.quorum;

import dev.orca.server.engine.Proposal;
import dev.orca.server.follow.LeaderSession;
import dev.orca.server.follow.LearnerSeam;
import dev.orca.server.link.Packets;
import java.io.IOException;
import java.net.Socket;
import org.apache.zookeeper.common.X509Exception;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** Keeps how ZooKeeper finds and authenticates a leader, and leaves the rest to {@link LeaderSession}. Internal to Orca. */
@NullMarked
final class OrcaFollower extends Follower implements LearnerSeam {
    private final LeaderSession session;

    OrcaFollower(OrcaPeer peer, OrcaFollowerServer server) {
        super(peer, server);
        this.session = server.session();
    }

    @Override
    protected Socket createSocket() throws X509Exception, IOException {
        return self.isSslQuorum() ? super.createSocket() : session.plainSocket();
    }

    @Override
    protected void startSendingThread() {}

    @Override
    protected long registerWithLeader(int type) throws IOException {
        return session.agreeOnEpoch(sock);
    }

    @Override
    protected void syncWithLeader(long epochStart) throws IOException {
        session.sync(this);
        LearnerStart.serve(this, epochStart);
    }

    /** Packets are handled on the event loop, so ZooKeeper's own loop only waits here for the end. */
    @Override
    void readPacket(QuorumPacket unused) throws IOException {
        session.follow();
    }

    @Override
    protected void processPacket(QuorumPacket unused) {}

    @Override
    void writePacket(@Nullable QuorumPacket packet, boolean flush) {
        session.send(packet);
    }

    @Override
    void closeSocket() {
        session.close();
        super.closeSocket();
    }

    @Override
    public void shutdown() {
        session.close();
        super.shutdown();
        session.settle();
    }

    @Override
    public void answerPing(QuorumPacket ping) throws IOException {
        ping(ping);
    }

    @Override
    public void sessionRevalidated(QuorumPacket verdict) throws IOException {
        if (om == null || !om.revalidateLearnerSession(verdict)) {
            revalidate(verdict);
        }
    }

    @Override
    public void committed(Proposal proposal) {
        if (om != null) {
            om.proposalReceived(Packets.of(Packets.PROPOSAL, proposal.zxid(), proposal.bytes()));
            om.proposalCommitted(proposal.zxid());
        }
    }

    @Override
    public void activated(Proposal reconfig, long nextLeader) {
        if (om != null) {
            om.proposalReceived(Packets.of(Packets.PROPOSAL, reconfig.zxid(), reconfig.bytes()));
            om.informAndActivate(reconfig.zxid(), nextLeader);
        }
    }

    @Override
    protected long getLastQueued() {
        return session.lastLogged();
    }
}
