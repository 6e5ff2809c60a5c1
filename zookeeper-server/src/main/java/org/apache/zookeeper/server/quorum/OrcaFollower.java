package org.apache.zookeeper.server.quorum;

import dev.orca.core.Entry;
import dev.orca.core.follow.Observers;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import dev.orca.server.link.PacketCodec;
import dev.orca.server.replica.LeaderConnection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.apache.zookeeper.common.X509Exception;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** Keeps how ZooKeeper finds and authenticates a leader, and leaves the rest to {@link LeaderConnection}. Internal to Orca. */
@NullMarked
final class OrcaFollower extends Follower implements Observers {
    private final LeaderConnection<OrcaPeer> connection;

    OrcaFollower(OrcaPeer peer, OrcaFollowerServer server) {
        super(peer, server);
        this.connection = server.connection();
    }

    @Override
    protected Socket createSocket() throws X509Exception, IOException {
        return self.isSslQuorum() ? super.createSocket() : connection.plainSocket(leaderAddr.getAllAddresses());
    }

    @Override
    protected void sockConnect(Socket socket, InetSocketAddress address, int timeoutMillis) throws IOException {
        if (!socket.isConnected()) {
            super.sockConnect(socket, address, timeoutMillis);
        }
    }

    /** Stands in where an observer master sets up a socket. With Nagle's rule on, an answer behind a commit would wait 40 ms. */
    static void prepareForObserver(Socket socket, int timeoutMillis) throws IOException {
        socket.setSoTimeout(timeoutMillis);
        socket.setTcpNoDelay(true);
    }

    @Override
    protected void startSendingThread() {}

    /** A witness starts no server. */
    @Override
    public boolean isRunning() {
        return ((OrcaPeer) self).isWitness() ? self.isRunning() : super.isRunning();
    }

    @Override
    protected long registerWithLeader(int type) throws IOException {
        return connection.agreeOnEpoch(sock);
    }

    @Override
    protected void syncWithLeader(long epochStart) throws IOException {
        connection.sync(this);
        LearnerStart.serve(this, epochStart);
    }

    /** Packets are handled on the event loop, so ZooKeeper's own loop only does the role's chores here. */
    @Override
    void readPacket(QuorumPacket unused) throws IOException {
        connection.follow();
    }

    @Override
    protected void processPacket(QuorumPacket unused) {}

    /** Only an observer master still calls this: for a session that resumes at the observer whose thread this is. */
    @Override
    void writePacket(@Nullable QuorumPacket packet, boolean flush) throws IOException {
        if (packet != null && packet.getType() == Packet.REVALIDATE) {
            SessionPackets.Renewal renewal = SessionPackets.resume(PacketCodec.fromJute(packet));
            Thread observer = Thread.currentThread();
            connection.relay(forwarder -> forwarder.relayResume(renewal, observer));
        }
    }

    @Override
    void closeSocket() {
        connection.close();
        super.closeSocket();
    }

    @Override
    public void shutdown() {
        connection.close();
        super.shutdown();
        connection.settle();
    }

    @Override
    public boolean takeVerdict(Packet verdict) {
        try {
            return om != null && om.revalidateLearnerSession(PacketCodec.toJute(verdict));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void committed(Entry entry) {
        if (om != null) {
            om.proposalReceived(new QuorumPacket(Packet.PROPOSAL, entry.zxid(), entry.bytes(), null));
            om.proposalCommitted(entry.zxid());
        }
    }

    @Override
    public void activated(Entry reconfig, long nextLeader) {
        if (om != null) {
            om.proposalReceived(new QuorumPacket(Packet.PROPOSAL, reconfig.zxid(), reconfig.bytes(), null));
            om.informAndActivate(reconfig.zxid(), nextLeader);
        }
    }

    @Override
    protected long getLastQueued() {
        return zk.getTxnLogFactory().getLastLoggedZxid();
    }
}
