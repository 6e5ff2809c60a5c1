package dev.orca.server.lead;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Roster;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Hello;
import dev.orca.saucr.EpochRule.Answer;
import dev.orca.saucr.EpochRule.Position;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.engine.Proposal;
import dev.orca.server.engine.Replica;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.Link;
import dev.orca.server.link.Packets;
import dev.orca.server.tree.FrozenTree;
import dev.orca.server.tree.LiveTree;
import dev.orca.tree.Tree;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.quorum.Leader;
import org.apache.zookeeper.server.quorum.LearnerHandler;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.util.ZxidUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leader's side of one learner's connection, on that learner's own thread: ZooKeeper's epoch handshake and sync,
 * after which the connection moves to the event loop.
 */
public final class LearnerSession {
    private static final Logger LOG = LoggerFactory.getLogger(LearnerSession.class);
    private static final int LEARNER_INFO_BYTES = 2 * Long.BYTES + Integer.BYTES;

    /** @param zxid the end of its log, or -1 if it has none that this leader's can continue */
    private record Learner(Feed feed, boolean observer, Hello hello, long zxid) {}

    private record History(long head, List<Leader.Proposal> recent, LiveTree owner, Tree version) {}

    private final Leading leading;
    private final Leader leader;
    private final LeaderSeam.Handler handler;
    private final Handshake connection;
    private final Replica replica;
    private final QuorumPeer peer;
    private final Engine engine;
    private final LineageGate lineage;
    private volatile @Nullable Feed feed;
    private EnsembleId offeredId = EnsembleId.NONE;
    private long epochStart;

    public LearnerSession(Leading leading, Leader leader, LeaderSeam.Handler handler, Handshake connection) {
        this.leading = leading;
        this.leader = leader;
        this.handler = handler;
        this.connection = connection;
        this.replica = leading.term().replica();
        this.peer = replica.peer();
        this.engine = leading.term().engine();
        this.lineage = leading.epochGate().lineage();
    }

    /** Runs until the connection ends, and says why it did. */
    public String run() throws Exception {
        try {
            Learner learner = agreeOnEpoch();
            long synced = Math.max(epochStart, sendHistory(learner));
            Roster roster = confirmSync(learner);
            Link link = goLive(learner.feed(), roster, synced);
            String reason = null;
            while (reason == null) {
                reason = link.awaitClose(leader.syncTimeout(), peer.getTickTime());
            }
            return reason;
        } finally {
            close();
        }
    }

    /** Sends a packet of ZooKeeper's own making, such as a ping. Any thread may call this. */
    public void send(QuorumPacket packet) {
        Feed current = feed;
        if (current != null && current.send(packet)) {
            engine.wake();
        }
    }

    public long queuedBytes() {
        Feed current = feed;
        return current == null ? 0 : engine.call(current::queuedBytes);
    }

    public void close() {
        Feed current = feed;
        if (current == null) {
            connection.close();
        } else {
            engine.run(() -> leading.learners().remove(current));
            current.close("the leader closed the connection");
        }
    }

    private Learner agreeOnEpoch() throws IOException, InterruptedException {
        QuorumPacket info = connection.read();
        long helloReadAt = Clock.now();
        boolean observer = info.getType() == Packets.OBSERVER_INFO;
        if (!observer && info.getType() != Packets.FOLLOWER_INFO) {
            throw new IOException("the first packet has type " + info.getType());
        }
        ByteBuffer data = Packets.data(info, LEARNER_INFO_BYTES);
        long server = data.getLong();
        data.getInt();
        long configuration = data.getLong();
        if (server == peer.getMyId()) {
            throw new IOException("another server claims this one's id, " + server);
        }
        Optional<Hello> orca = Control.hello(data);
        Hello hello = orca.orElse(Hello.ZOOKEEPER);
        if (hello.lineage().isPresent()) {
            lineage.admit(server, hello.lineage().get(), connection);
        }
        if (configuration > leader.getQuorumVerifierVersion()) {
            throw new IOException("server " + server + " has a later configuration than this leader");
        }
        handler.identified(server, observer);

        long accepted = ZxidUtils.getEpochFromZxid(info.getZxid());
        long epoch = leader.getEpochToPropose(server, accepted);
        epochStart = ZxidUtils.makeZxid(epoch, 0);
        if (accepted >= epoch && !observer) {
            leading.epochGate().epochTooLow();
        }
        byte[] version = ByteBuffer.allocate(Integer.BYTES)
                .putInt(Packets.PROTOCOL_VERSION)
                .array();
        connection.send(Packets.of(
                Packets.LEADER_INFO,
                epochStart,
                orca.isPresent() ? Control.append(version, replica.hello(true)) : version));

        QuorumPacket promise = connection.expect(Packets.ACK_EPOCH);
        Position position = new Position(Packets.data(promise, Integer.BYTES).getInt(), promise.getZxid());
        // A reconfig that was cut short may be making this observer a voter, and cannot finish without it.
        if (!observer || peer.getCurrentAndNextConfigVoters().contains(server)) {
            countPromise(server, hello, helloReadAt, position);
        }
        while (!leading.epochGate().awaitEstablished()) {
            String waiting = leading.epochGate().waiting();
            if (waiting != null && orca.isPresent()) {
                connection.send(Packets.of(Packets.WAITING, 0, waiting.getBytes(UTF_8)));
            }
        }
        replica.roster().save();
        long zxid = offerLineage(server, hello) ? position.zxid() : -1;
        return new Learner(new Feed(server, orca.isPresent(), observer, connection, handler), observer, hello, zxid);
    }

    /** Returns false if the learner's log cannot be continued, whatever its zxids say. */
    private boolean offerLineage(long server, Hello hello) throws IOException {
        if (hello.lineage().isEmpty()) {
            return true;
        }
        Lineage offered = lineage.offer();
        Lineage.Fit fit = lineage.admit(server, hello.lineage().get(), connection);
        offeredId = offered.id();
        connection.write(Packets.of(Packets.LINEAGE, 0, Control.encode(offered)));
        return fit.sharesZxids();
    }

    private void countPromise(long server, Hello hello, long helloReadAt, Position position) {
        hello.lineage().ifPresent(theirs -> lineage.heard(server, theirs));
        engine.run(() -> {
            leading.membership().joined(server, hello, helloReadAt);
            if (leading.isOpen()) {
                leading.membership().inform(leading.coordinator());
                engine.wake();
            }
        });
        // An epoch of -1 means that it had promised this epoch before, perhaps to another would-be leader. A server
        // without weight cannot lead, so the leader must not step down for it.
        boolean weightless = peer.getVotingView().containsKey(server)
                && peer.getQuorumVerifier().getWeight(server) == 0;
        if (position.currentEpoch() != -1 && position.zxid() != -1 && !weightless) {
            leading.epochGate().answer(server, new Answer(position, hello.standing(), hello.acceptsLoss()));
        }
    }

    /** Sends all that is committed, and returns the last zxid of that. */
    private long sendHistory(Learner learner) throws Exception {
        Feed next = learner.feed();
        long synced = sendBase(learner);
        // What has piled up meanwhile leaves on this thread, and not in one burst of the event loop.
        List<Proposal> since =
                engine.call(() -> next.takeThrough(leading.term().gate().applied()));
        for (Proposal proposal : since) {
            connection.write(Feed.proposal(proposal));
            connection.write(Feed.commit(proposal));
            synced = proposal.zxid();
        }
        return learner.observer() && !next.isOrca() && !helpsToOpen(next.server()) ? awaitDurable(synced) : synced;
    }

    /** Joins the learner to the stream of proposals, sends all before that point, and returns its zxid. */
    private long sendBase(Learner learner) throws Exception {
        Feed next = learner.feed();
        ZKDatabase database = leader.getZKDatabase();
        feed = next;
        History history = engine.call(() -> {
            leading.learners().add(next);
            leading.term().pending().forEach(next::add);
            OrcaTree tree = replica.storage().tree();
            return new History(
                    leading.term().gate().applied(),
                    List.copyOf(database.getCommittedLog()),
                    tree.live(),
                    tree.version());
        });
        handler.forwarding();
        SyncPlan plan = needsSnapshot(learner)
                ? SyncPlan.snapshot(history.head())
                : SyncPlan.of(learner.zxid(), history.head(), history.recent(), database);
        boolean snapshot = plan.type() == Packets.SNAP;
        LOG.info(
                "Syncing server {} from 0x{} to 0x{} with {}",
                next.server(),
                Long.toHexString(learner.zxid()),
                Long.toHexString(history.head()),
                snapshot ? "a snapshot" : plan.missing().size() + " transactions");
        AutoCloseable slot = handler.beginSync(snapshot);
        try (slot) {
            send(plan, history);
        }
        return history.head();
    }

    /** A ZooKeeper observer takes the new epoch before it logs a diff. One that is to vote could win without it. */
    private boolean needsSnapshot(Learner learner) {
        boolean soonVotes = learner.observer()
                && !learner.feed().isOrca()
                && peer.getCurrentAndNextConfigVoters().contains(learner.feed().server());
        return soonVotes || learner.hello().wantsSnapshot() || Boolean.getBoolean(LearnerHandler.FORCE_SNAP_SYNC);
    }

    /** Nothing becomes durable before a quorum has synced, and a reconfig that was cut short may need this observer. */
    private boolean helpsToOpen(long server) {
        return peer.getCurrentAndNextConfigVoters().contains(server) && !engine.call(leading::isOpen);
    }

    private void send(SyncPlan plan, History history) throws IOException {
        connection.write(Packets.of(plan.type(), plan.zxid()));
        if (plan.type() == Packets.SNAP) {
            ServerMetrics.getMetrics().SNAP_COUNT.add(1);
            new FrozenTree(history.owner(), history.version()).serializeWithSessions(connection.out());
            connection.out().writeString(Packets.SNAPSHOT_SIGNATURE, "signature");
        } else {
            ServerMetrics.getMetrics().DIFF_COUNT.add(1);
        }
        for (Leader.Proposal proposal : plan.missing()) {
            connection.write(proposal.getQuorumPacket());
            connection.write(Packets.of(Packets.COMMIT, proposal.getZxid()));
        }
    }

    /** A ZooKeeper observer does not stop early acknowledgement, and would store and show whatever it is sent. */
    private long awaitDurable(long zxid) throws IOException, InterruptedException {
        if (!engine.await(() -> leading.term().gate().durable() >= zxid && leading.isOpen(), initMillis())) {
            throw new IOException("the history did not become durable in time");
        }
        return zxid;
    }

    /** Waits until the learner has the history on disk. Returns the roster that it was sent. */
    private Roster confirmSync(Learner learner) throws IOException, InterruptedException {
        Roster roster = replica.roster().get();
        if (learner.feed().isOrca()) {
            connection.write(Packets.of(Packets.ROSTER, 0, Control.encode(roster)));
        }
        connection.send(Packets.of(Packets.NEW_LEADER, epochStart, leader.getQuorumVerifierBytes()));
        long acknowledged = connection.expect(Packets.ACK).getZxid();
        lineage.stored(learner.feed().server(), offeredId);
        leader.waitForNewLeaderAck(learner.feed().server(), acknowledged);
        if (!engine.await(leading::isOpen, initMillis())) {
            throw new IOException("too few servers synced with this leader");
        }
        if (learner.hello().lineage().isPresent()) {
            connection.write(Packets.of(Packets.LINEAGE, 0, Control.encode(lineage.offer())));
        }
        return roster;
    }

    private Link goLive(Feed synced, Roster roster, long onDisk) throws IOException {
        connection.send(Packets.of(Packets.UP_TO_DATE, -1));
        Link link = connection.toLink(engine.loop());
        boolean current = engine.call(() -> {
            synced.goLive(link, roster, onDisk);
            boolean live = !engine.stopped() && leading.learners().isCurrent(synced);
            if (live) {
                leading.coordinator().joined(synced.server(), onDisk);
            }
            return live;
        });
        if (!current) {
            link.close("it was dropped during its sync");
        }
        link.start(new LearnerInput(leading, synced, handler));
        // At once, and not when this thread wakes: a broken socket is SAUCR's cue to flush.
        link.onClose(() -> engine.run(() -> leading.learners().remove(synced)));
        engine.wake();
        return link;
    }

    private long initMillis() {
        return (long) peer.getInitLimit() * peer.getTickTime();
    }
}
