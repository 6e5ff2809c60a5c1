package dev.orca.server.lead;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Lineage.Fit;
import dev.orca.cad.Lineage.Opening;
import dev.orca.cad.Naming;
import dev.orca.cad.Quorum;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Refusal;
import dev.orca.server.engine.LineageKeeper;
import dev.orca.server.engine.Quorums;
import dev.orca.server.engine.Replica;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.Packets;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Objects;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.jspecify.annotations.Nullable;

/** The leader's side of the {@link Lineage}: turns away learners with another, and names the ensemble. Its own monitor. */
final class LineageGate {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Replica replica;
    private final QuorumPeer peer;
    private final LineageKeeper keeper;
    private final Naming naming;
    /** Null until the epoch is established. */
    private @Nullable Lineage offered;

    private volatile boolean closed;

    LineageGate(Replica replica) {
        this.replica = replica;
        this.peer = replica.peer();
        this.keeper = replica.lineage();
        this.naming = new Naming(peer.getMyId(), keeper.get().id());
    }

    /**
     * Tells a learner that must not follow this leader why, and throws. Before the epoch is established, one that is
     * merely ahead passes: its promise makes this server step down for it.
     */
    Fit admit(long server, Lineage learner, Handshake connection) throws IOException {
        Lineage established = established();
        Lineage own = established == null ? keeper.get() : established;
        Fit fit = established == null ? learner.within(own) : learner.under(own);
        if (fit.refuses()) {
            String reason = LineageKeeper.explain(fit, learner, peer.getMyId(), own);
            // A learner that has been in this very epoch and in a later one shows that this leader is deposed.
            boolean hasQuorum = established != null && (fit == Fit.FOREIGN || !learner.hasLeft(established));
            connection.send(Packets.of(Packets.REFUSAL, 0, Control.encode(new Refusal(reason, hasQuorum))));
            throw new IOException("server " + server + " cannot follow this leader. In its words: " + reason);
        }
        return fit;
    }

    private synchronized @Nullable Lineage established() {
        return offered;
    }

    /** A server has promised to ignore older leaders. */
    synchronized void heard(long server, Lineage learner) {
        naming.heard(server, learner.id());
    }

    /** @param base the last zxid of this server's history */
    synchronized void establish(long base) throws IOException {
        Opening opening = new Opening(
                peer.getAcceptedEpoch(), random(), base, replica.roster().get().expiryOwed());
        Lineage next = keeper.get()
                .opened(opening, peer.getCurrentAndNextConfigVoters())
                .withId(naming.propose(quorum(), opening.epoch(), random()));
        try {
            keeper.join(next, true);
        } catch (IOException e) {
            throw replica.diskFailed(e);
        }
        offered = next;
        stored(peer.getMyId(), next.id());
    }

    /** The lineage for a learner to take on, with the id once enough servers have been heard to choose one. */
    synchronized Lineage offer() throws IOException {
        Lineage lineage = Objects.requireNonNull(offered);
        EnsembleId id = naming.propose(quorum(), lineage.epoch(), random());
        if (!id.equals(lineage.id()) && !closed) {
            keeper.name(id);
            try {
                keeper.write();
            } catch (IOException e) {
                throw replica.diskFailed(e);
            }
            stored(peer.getMyId(), id);
        }
        return Objects.requireNonNull(offered);
    }

    synchronized void stored(long server, EnsembleId id) {
        if (!closed) {
            EnsembleId chosen = naming.stored(server, id, quorum());
            keeper.name(chosen);
            offered = Objects.requireNonNull(offered).withId(chosen);
        }
    }

    /** A learner's thread may outlast the role, and must not touch the lineage of the next. */
    void close() {
        closed = true;
    }

    private Quorum quorum() {
        return Quorums.of(peer.getQuorumVerifier());
    }

    private static long random() {
        return RANDOM.nextLong() | 1;
    }
}
