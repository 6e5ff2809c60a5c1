package org.apache.zookeeper.server.quorum;

import dev.orca.core.follow.Observers;
import dev.orca.server.replica.LeaderConnection;
import java.io.IOException;
import java.net.Socket;
import java.util.Set;
import org.apache.zookeeper.common.X509Exception;
import org.jspecify.annotations.NullMarked;

/** Keeps how ZooKeeper finds and authenticates a leader, and leaves the rest to {@link LeaderConnection}. Internal to Orca. */
@NullMarked
final class OrcaObserver extends Observer {
    private final LeaderConnection<OrcaPeer> connection;

    OrcaObserver(OrcaPeer peer, OrcaObserverServer server) {
        super(peer, server);
        this.connection = server.connection();
    }

    @Override
    protected Socket createSocket() throws X509Exception, IOException {
        return self.isSslQuorum() ? super.createSocket() : connection.plainSocket(Set.of());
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
        connection.sync(Observers.NONE);
        LearnerStart.serve(this, epochStart);
    }

    /** Packets are handled on the event loop, so ZooKeeper's own loop only does the role's chores here. */
    @Override
    void readPacket(QuorumPacket unused) throws IOException {
        connection.follow();
    }

    @Override
    protected void processPacket(QuorumPacket unused) {}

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
}
