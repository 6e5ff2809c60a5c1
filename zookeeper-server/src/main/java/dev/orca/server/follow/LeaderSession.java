package dev.orca.server.follow;

import dev.orca.server.engine.Replica;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.Link;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Objects;
import org.apache.zookeeper.server.quorum.LearnerZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.jspecify.annotations.Nullable;

/** A learner's connection to one leader, from the handshake to its end. The peer's thread drives it. */
public final class LeaderSession {
    private final Replica replica;
    private final LearnerZooKeeperServer server;
    private final boolean observer;
    private @Nullable Handshake connection;
    private @Nullable LeaderSync sync;
    private @Nullable List<QuorumPacket> putAside;
    private volatile @Nullable Following following;

    public LeaderSession(Replica replica, LearnerZooKeeperServer server, boolean observer) {
        this.replica = replica;
        this.server = server;
        this.observer = observer;
    }

    /** A socket that can move to the event loop after the sync. */
    public Socket plainSocket() throws IOException {
        Socket socket = SocketChannel.open().socket();
        socket.setSoTimeout(replica.peer().getTickTime() * replica.peer().getInitLimit());
        return socket;
    }

    /** Returns the new epoch's zxid zero. */
    public long agreeOnEpoch(Socket socket) throws IOException {
        replica.checkNotStopping();
        connection = new Handshake(socket, new BufferedInputStream(socket.getInputStream()));
        sync = new LeaderSync(replica, server, connection, observer);
        return sync.agreeOnEpoch();
    }

    /** Syncs, makes the role, and waits until its tree may be shown. The caller then starts the server. */
    public void sync(LearnerSeam seam) throws IOException {
        LeaderSync agreed = Objects.requireNonNull(sync);
        putAside = agreed.sync();
        Link link = Objects.requireNonNull(connection).toLink(replica.loop());
        following = new Following(replica, server, seam, link, agreed.result());
        replica.begin(following);
        while (!following.mayServe()) {
            follow();
        }
    }

    /**
     * Lets the event loop serve the leader's stream for a while.
     *
     * @throws IOException once the connection has ended
     */
    public void follow() throws IOException {
        Following role = role();
        if (putAside != null) {
            List<QuorumPacket> packets = putAside;
            putAside = null;
            role.start(packets);
        }
        QuorumPeer peer = replica.peer();
        try {
            String reason = role.link()
                    .awaitClose((long) peer.getTickTime() * peer.getSyncLimit(), Math.max(1, peer.getTickTime() / 8));
            if (reason != null) {
                // Before ZooKeeper's own clean-up: the flush and the marker race the next power cut.
                role.close();
                throw new IOException("The connection to the leader ended: " + reason);
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("interrupted while following");
        }
    }

    /** Sends a packet of ZooKeeper's own making. Any thread may call this. */
    public void send(@Nullable QuorumPacket packet) {
        if (packet != null) {
            role().send(packet);
        }
    }

    public Following role() {
        return Objects.requireNonNull(following, "this server has not synced yet");
    }

    public long lastLogged() {
        Following role = following;
        return role == null ? 0 : role.lastLogged();
    }

    public void close() {
        Following role = following;
        if (role != null) {
            role.close();
        }
    }

    /** Call it once ZooKeeper has shut the role's server down. */
    public void settle() {
        if (following == null && sync != null) {
            replica.settleLog();
        }
    }
}
