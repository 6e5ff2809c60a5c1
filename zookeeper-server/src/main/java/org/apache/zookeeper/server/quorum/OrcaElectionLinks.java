package org.apache.zookeeper.server.quorum;

import dev.orca.core.Zxids;
import dev.orca.core.repair.Message;
import dev.orca.server.engine.Clock;
import dev.orca.server.link.Lobby;
import dev.orca.server.repair.Frame;
import dev.orca.server.repair.Healer;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** ZooKeeper's election connections, carrying repair frames beside the votes. Internal to Orca. */
final class OrcaElectionLinks extends QuorumCnxManager {
    private static final int MAX_QUEUED_FRAMES = 128;
    private static final int VOTE_BYTES = 36;
    private static final int STATE_LOOKING = 0;
    private static final int STATE_OBSERVING = 3;
    private static final long NOBODY = Long.MIN_VALUE;

    private static final Comparator<ByteBuffer> BY_LOG =
            Comparator.<ByteBuffer>comparingLong(vote -> vote.getLong(28)).thenComparingLong(vote -> vote.getLong(12));

    private final OrcaPeer peer;
    private final Healer healer;
    private final OrcaDirections directions;
    private final Lobby lobby = new Lobby();
    private final AtomicLong highestRound = new AtomicLong();

    OrcaElectionLinks(OrcaPeer peer, Healer healer) {
        super(
                peer,
                peer.getMyId(),
                peer.getView(),
                peer.authServer,
                peer.authLearner,
                socketTimeoutMs(peer),
                peer.getQuorumListenOnAllIPs(),
                peer.quorumCnxnThreadsSize,
                peer.isQuorumSaslAuthEnabled());
        this.peer = peer;
        this.healer = healer;
        this.directions = new OrcaDirections(peer);
        for (long server : peer.getView().keySet()) {
            if (server != peer.getMyId()) {
                queueSendMap.put(server, new Outgoing(server));
            }
        }
    }

    private static int socketTimeoutMs(QuorumPeer peer) {
        int configured = Integer.getInteger(QuorumPeer.QUORUM_CNXN_TIMEOUT_MS, -1);
        return configured > 0 ? configured : peer.getTickTime() * peer.getSyncLimit();
    }

    /** The highest round of the election that a server was seen looking in. */
    long highestRound() {
        return highestRound.get();
    }

    @Override
    public void addToRecvQueue(Message message) {
        ByteBuffer bytes = message.buffer;
        if (Frame.isFrame(bytes)) {
            byte[] frame = new byte[bytes.capacity()];
            bytes.get(0, frame);
            healer.receive(message.sid, frame);
        } else if (message.sid == mySid || bytes.capacity() < VOTE_BYTES) {
            super.addToRecvQueue(message);
        } else if (admitVote(message.sid, bytes)) {
            directions
                    .answer(message.sid, bytes, this)
                    .ifPresentOrElse(answer -> toSend(message.sid, answer), () -> super.addToRecvQueue(message));
        }
    }

    /**
     * Null for a voter, whose connection keeps threads of its own. The listener calls this, and so must not take the peer's
     * monitor: a reconfig holds that while it waits for the listener to end.
     */
    Lobby lobbyFor(long server) {
        if (Stream.of(peer.getQuorumVerifier(), peer.getLastSeenQuorumVerifier())
                .anyMatch(known -> known != null && known.getVotingMembers().containsKey(server))) {
            return null;
        }
        outgoingTo(server);
        return lobby;
    }

    @Override
    public void halt() {
        super.halt();
        lobby.close();
    }

    /** A vote is a state, a candidate, its zxid, the round and the candidate's epoch. */
    private boolean admitVote(long server, ByteBuffer vote) {
        if (peer.hasFailedToLead(Clock.now())) {
            return false;
        }
        if (vote.getInt(0) == STATE_OBSERVING
                && !peer.getCurrentAndNextConfigVoters().contains(server)) {
            // ZooKeeper answers whatever a non-voter sends, so two observers that a repair connected would never stop.
            return false;
        }
        boolean looking = vote.getInt(0) == STATE_LOOKING;
        if (looking) {
            highestRound.accumulateAndGet(vote.getLong(20), Math::max);
        }
        if (looking && queueSendMap.get(server) instanceof Outgoing outgoing) {
            outgoing.repeatIfBetterThan(vote);
        }
        boolean admitted = healer.gate().admitVote(server, looking, vote.getLong(12), vote.getLong(28));
        boolean backs = healer.gate().mayBack(vote.getLong(4), looking, vote.getLong(12), vote.getLong(28));
        peer.noteLeader(
                server,
                admitted && backs && !looking ? OptionalLong.of(vote.getLong(4)) : OptionalLong.empty(),
                vote.getLong(28));
        if (looking
                && (vote.getLong(4) == NOBODY || !backs)
                && peer.getVotingView().containsKey(mySid)) {
            keepOnlyTheRound(vote);
            return admitted;
        }

        return admitted && backs;
    }

    /**
     * The joiner of a pending reconfig votes for nobody at first. ZooKeeper drops such a vote, round and all, and the
     * joiner drops votes of earlier rounds: voters that restarted would never catch up with a joiner that they need.
     * The same goes for a vote whose candidate this server will not back. This one has a valid candidate, and a log
     * that neither beats nor equals any real one.
     */
    private void keepOnlyTheRound(ByteBuffer vote) {
        vote.putLong(4, mySid).putLong(12, Long.MIN_VALUE).putLong(28, Long.MIN_VALUE);
    }

    void repeatVote() {
        queueSendMap.forEach((server, queue) -> {
            if (queue instanceof Outgoing outgoing && connectedToPeer(server)) {
                outgoing.repeatLookingVote();
            }
        });
    }

    void sendFrame(long server, byte[] frame) {
        if (connectedToPeer(server)) {
            outgoingTo(server).offerFrame(ByteBuffer.wrap(frame));
        }
    }

    private Outgoing outgoingTo(long server) {
        return (Outgoing) queueSendMap.compute(server, (id, old) -> {
            if (old instanceof Outgoing) {
                return old;
            }
            Outgoing replacement = new Outgoing(id);
            ByteBuffer vote = old == null ? null : takeVote(old);
            if (vote != null) {
                replacement.offer(vote);
            }
            return replacement;
        });
    }

    /** From the queue that ZooKeeper makes for a server that a reconfig added. It supports only the timed poll. */
    private static ByteBuffer takeVote(BlockingQueue<ByteBuffer> queue) {
        try {
            return queue.poll(0, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    /** As in ZooKeeper's queue a vote replaces the one before. It also overtakes the frames, and they never displace it. */
    @SuppressWarnings("serial")
    private final class Outgoing extends LinkedBlockingDeque<ByteBuffer> {
        private final long server;
        private volatile ByteBuffer lastVote;
        private boolean repeated;

        Outgoing(long server) {
            this.server = server;
        }

        @Override
        public synchronized boolean offer(ByteBuffer vote) {
            repeated &= lastVote != null && lastVote.slice(0, VOTE_BYTES).equals(vote.slice(0, VOTE_BYTES));
            lastVote = vote;
            removeIf(queued -> !Frame.isFrame(queued));
            addFirst(vote);
            wakeSender();
            return true;
        }

        private void wakeSender() {
            if (senderWorkerMap.get(server) instanceof OrcaVoteWorkers.Sender sender) {
                sender.wake();
            }
        }

        synchronized void repeatLookingVote() {
            if (lastVote != null && lastVote.getInt(0) == STATE_LOOKING) {
                offer(lastVote);
            }
        }

        /**
         * A server that was still in its role when this one voted has dropped that vote. ZooKeeper would repeat it only
         * after as long as the others take to settle on a worse one.
         */
        synchronized void repeatIfBetterThan(ByteBuffer theirs) {
            ByteBuffer ours = lastVote;
            // Only once, since ZooKeeper answers whatever a server sends that it takes for no voter.
            if (ours != null
                    && !repeated
                    && ours.getLong(20) == theirs.getLong(20)
                    && theirs.getLong(12) != Zxids.NONE
                    && BY_LOG.compare(ours, theirs) > 0
                    && peer.getZabState() == QuorumPeer.ZabState.ELECTION) {
                repeatLookingVote();
                repeated = true;
            }
        }

        synchronized void offerFrame(ByteBuffer frame) {
            if (size() < MAX_QUEUED_FRAMES) {
                addLast(frame);
                wakeSender();
            }
        }

        @Override
        public ByteBuffer poll(long timeout, TimeUnit unit) throws InterruptedException {
            // ZooKeeper repeats the last message on a new connection, and that must be the last vote.
            lastMessageSent.computeIfPresent(server, (id, sent) -> Frame.isFrame(sent) ? lastVote : sent);
            return super.poll(timeout, unit);
        }
    }
}
