package dev.orca.server.replica;

import dev.orca.core.Log;
import dev.orca.core.follow.Following;
import dev.orca.core.follow.Forwarder;
import dev.orca.core.follow.Joining;
import dev.orca.core.follow.Observers;
import dev.orca.core.follow.Seat;
import dev.orca.core.follow.Synced;
import dev.orca.core.follow.WitnessStore;
import dev.orca.core.follow.Witnessing;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.SocketLink;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.zookeeper.server.quorum.LearnerZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.jspecify.annotations.Nullable;

/** A learner's connection to one leader, from the handshake to its end. The peer's thread drives it. */
public final class LeaderConnection<P extends QuorumPeer & PeerStore.Reconfigurable> {
    /** A new leader opens its port at about the time that its learners come, and ZooKeeper would sleep for 100 ms. */
    private static final int QUICK_TRIES = 50;

    private static final long QUICK_TRY_NANOS = 2_000_000;

    private record Attempt(Handshake connection, LearnersFiles store, Joining joining, List<Packet> output) {}

    private record Live(Link.Receiver role, SocketLink link) {}

    private final Tenure tenure;
    private final Replica replica;
    private final P peer;
    private final LearnerZooKeeperServer server;
    private final boolean observer;

    private @Nullable Attempt attempt;
    private volatile @Nullable Live live;
    private volatile boolean mayServe;
    private boolean started;

    public LeaderConnection(Tenure tenure, P peer, LearnerZooKeeperServer server, boolean observer) {
        this.tenure = tenure;
        this.replica = tenure.replica();
        this.peer = peer;
        this.server = server;
        this.observer = observer;
    }

    /** A socket that can move to the event loop after the sync. It is connected if that went quickly. */
    public Socket plainSocket(Set<InetSocketAddress> leader) throws IOException {
        int patienceMillis = peer.getTickTime() * peer.getInitLimit();
        for (int tries = leader.size() == 1 ? QUICK_TRIES : 0; ; tries--) {
            Socket socket = SocketChannel.open().socket();
            socket.setSoTimeout(patienceMillis);
            try {
                if (tries > 0) {
                    socket.connect(leader.iterator().next(), Math.min(patienceMillis, peer.getTickTime()));
                }
                return socket;
            } catch (IOException e) {
                socket.close();
                tries = e instanceof ConnectException ? tries : 0;
                LockSupport.parkNanos(QUICK_TRY_NANOS);
            }
        }
    }

    /** Returns the new epoch's zxid zero. */
    public long agreeOnEpoch(Socket socket) throws IOException {
        greet(socket);
        hear();
        return Objects.requireNonNull(attempt).joining().promised().orElseThrow();
    }

    /** Syncs, makes the role, and waits until its tree may be shown. The caller then starts the server. */
    public void sync(Observers observers) throws IOException {
        boolean done = false;
        try {
            while (!done) {
                done = hear();
            }
        } finally {
            replica.showWaiting(null);
        }
        takeRole(observers);
        while (!opens()) {
            follow();
        }
    }

    /** Sends the first packet. This and the next three are the steps of the two above. */
    public void greet(Socket socket) throws IOException {
        if (replica.isOut()) {
            throw new IOException("the server is stopping");
        }
        Handshake connection = new Handshake(socket, new BufferedInputStream(socket.getInputStream()));
        LearnersFiles store = replica.config().witness()
                ? new WitnessFiles(tenure, peer, server, connection)
                : new LearnersFiles(tenure, peer, server, connection);
        Seat seat = new Seat(peer.getCurrentVote().getId(), observer, peer.getObserverMasterPort() > 0);
        List<Packet> output = new ArrayList<>();
        attempt = new Attempt(connection, store, new Joining(tenure.surroundings(), store, seat, output::add), output);
        attempt.joining().start();
        sendOutput(attempt);
    }

    /** Reads one packet of the handshake or the sync, and answers it. Returns true after the last. */
    public boolean hear() throws IOException {
        Attempt current = Objects.requireNonNull(attempt);
        current.joining().receive(current.connection().read());
        sendOutput(current);
        return current.joining().result().isPresent();
    }

    private static void sendOutput(Attempt attempt) throws IOException {
        if (!attempt.output().isEmpty()) {
            for (Packet packet : attempt.output()) {
                attempt.connection().write(packet);
            }
            attempt.output().clear();
            attempt.connection().flush();
        }
    }

    public void takeRole(Observers observers) throws IOException {
        Attempt agreed = Objects.requireNonNull(attempt);
        Synced synced = agreed.joining().result().orElseThrow();
        replica.begin(tenure);
        replica.lineage().joined();
        SocketLink link = tenure.link(agreed.connection());
        Log log = tenure.openLog(synced.epochStart(), Math.max(synced.epochStart(), server.getLastProcessedZxid()));
        if (agreed.store() instanceof WitnessStore store) {
            Witnessing role = new Witnessing(
                    tenure.surroundings(), tenure.chores().diskOf(store), synced, link, log, store.reserve());
            mayServe = true;
            tenure.take(role);
            live = new Live(role, link);
            return;
        }
        Following.Parts parts = new Following.Parts(
                link, log, tenure.openLanes(synced.mode(replica.config().mode()).reads()), observers);
        Following role = new Following(
                tenure.surroundings(),
                tenure.chores().diskOf(agreed.store()),
                synced,
                parts,
                () -> tenure.chores().add(() -> mayServe = true));
        mayServe = role.mayServe();
        tenure.take(role);
        live = new Live(role, link);
    }

    /** Returns true once the tree may be shown. */
    public boolean opens() {
        return mayServe;
    }

    /**
     * Lets the core follow the leader's stream for a while. It starts only here, once an observer master is listening.
     *
     * @throws IOException once the role has ended
     */
    public void follow() throws IOException {
        if (!started) {
            started = true;
            Live synced = Objects.requireNonNull(live);
            tenure.engine().post(() -> synced.link().start(synced.role()));
            tenure.start();
        }
        try {
            if (!tenure.work(Math.max(1, peer.getTickTime() / 2))) {
                // Before ZooKeeper's own clean-up: the flush and the marker race the next power cut.
                tenure.close();
                throw new IOException("This server has stopped following");
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("interrupted while following");
        }
    }

    /** Brings the core something from an observer behind this server. Any thread may call this. */
    public void relay(Consumer<Forwarder> event) {
        Following role = (Following)
                Objects.requireNonNull(live, "this server has not synced yet").role();
        tenure.engine().execute(() -> event.accept(role.forwarder()));
    }

    public void close() {
        if (tenure.equals(replica.tenure()) || live != null) {
            tenure.close();
        }
    }

    /** Call it once ZooKeeper has shut the role's server down. */
    public void settle() {
        if (attempt == null || replica.isOut()) {
            return;
        }
        if (live == null) {
            attempt.store().settleLog();
        } else {
            attempt.store().applyLog();
        }
    }
}
