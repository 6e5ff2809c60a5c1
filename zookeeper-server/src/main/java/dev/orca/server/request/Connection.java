package dev.orca.server.request;

import dev.orca.server.exit.Fatal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.server.ServerCnxn.DisconnectReason;
import org.apache.zookeeper.server.ServerMetrics;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a client's requests are read and run, and when the client counts as gone.
 *
 * <p>Simply not reading from a client that is behind on its replies would hide its pings, and deadlock one that writes
 * before it reads. So its requests are read and put off. Reading stops only while the server is throttled or the inbox is
 * full, and the session is then renewed for as long as the client takes what we send.
 *
 * <p>One thread at a time receives. Requests that were put off run on the patrol's thread. Any thread sends and closes.
 */
public final class Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final int SESSIONLESS_MILLIS = 10_000;
    /** To close a handshake that a crowd has slowed would waste it, and add one more to the crowd. */
    private static final int PATIENCE_IN_A_CROWD = 4;
    /** Then other connections get the thread. */
    private static final int REQUESTS_IN_A_TURN = 256;
    /** A standalone server answers later, and no budget counts those replies until then. */
    private static final int UNANSWERED_WHILE_CONGESTED = 16;
    /** A client's own buffer takes this much, so less than this never waits in our kernel. */
    private static final int SURELY_DELIVERED_BYTES = 64 << 10;

    private static final Set<DisconnectReason> NOTHING_LEFT_TO_SAY = Set.of(
            DisconnectReason.CLIENT_CLOSED_SESSION,
            DisconnectReason.CLIENT_RECONNECT,
            DisconnectReason.CONNECTION_EXPIRED,
            DisconnectReason.CONNECTION_CLOSE_FORCED);

    private final Transport transport;
    private final Patrol patrol;
    private final ClientMemory memory;
    private final Callbacks callbacks = new Callbacks();
    private final Inbox inbox;
    private final Outbox outbox;
    private final Runnable catchUpTask = Fatal.guarded(this::catchUp);
    private final AtomicBoolean catchUpQueued = new AtomicBoolean();
    private final int sessionlessMillis =
            Integer.getInteger(NIOServerCnxnFactory.ZOOKEEPER_NIO_SESSIONLESS_CNXN_TIMEOUT, SESSIONLESS_MILLIS);

    private volatile boolean paused;
    /** Until then the session's id is only the client's claim. */
    private volatile boolean established;

    private volatile boolean closing;

    /** For a handover. Only a connection that receives on the patrol's thread is ever held. */
    private boolean held;

    // Written by the patrol.
    private long received;
    private long taken;
    private long silentMillis;
    private volatile int stalledRounds;

    public Connection(Transport transport, @Nullable OutputGate gate, Patrol patrol, ClientMemory memory) {
        this.transport = transport;
        this.patrol = patrol;
        this.memory = memory;
        this.inbox = new Inbox(memory);
        this.outbox = new Outbox(transport, callbacks, gate, memory);
    }

    /** @param gate null on a server that holds nothing back: a standalone or read-only one */
    public Connection(Transport transport, @Nullable OutputGate gate, Patrol patrol) {
        this(transport, gate, patrol, ClientMemory.OF_PROCESS);
    }

    /** Call it once the transport is ready to be called. */
    public void open() {
        memory.register(callbacks);
        patrol.add(this);
    }

    public void receive(RequestHeader header, RequestRecord body) throws IOException {
        if (closing) {
            return;
        }
        if (inbox.isEmpty() && !paused && !held && !outbox.congested() && !patrol.crowded()) {
            transport.run(header, body);
            return;
        }
        inbox.add(header, body);
        if (established) {
            transport.touchSession();
        }
        if (inbox.isFull()) {
            transport.stopReading();
        }
        memory.enforce();
        catchUpLater();
    }

    public void send(ByteBuffer[] message) {
        outbox.add(message);
        afterOutput();
    }

    private void afterOutput() {
        memory.enforce();
        if (inbox.isFull()) {
            // The congestion may last, but a client that is blocked in a write can be served again.
            catchUpLater();
        }
    }

    /** Keeps a reply's place among the others, and has a worker make it. */
    void sendDear(byte[] header, ReplyCost cost, UnmadeReply reply) {
        if (cost.leastBytes() > memory.largestReplyBytes()) {
            LOG.warn("Closing {}: it asks for a reply of over {} bytes", transport, memory.largestReplyBytes());
            callbacks.drop();
            return;
        }
        Message place = outbox.reserve(ByteBuffer.wrap(header), reply);
        memory.enforce();
        patrol.makeOnWorker(() -> make(place, cost, reply));
    }

    private void make(Message place, ReplyCost cost, UnmadeReply reply) {
        try {
            if (outbox.isOpen()) {
                if (cost.copiedBytes() > ClientMemory.GRAIN_BYTES) {
                    memory.awaitRoom();
                }
                outbox.fill(place, reply.make());
                afterOutput();
            }
        } catch (RuntimeException e) {
            LOG.warn("Closing {}: its reply could not be made", transport, e);
            callbacks.drop();
        }
    }

    public long sentBytes() {
        return outbox.writtenBytes();
    }

    /** The socket has taken all that was written. */
    public void drained() {
        outbox.drained();
    }

    /** The server wants no request for now: it has a handshake to finish, or too many unanswered. */
    public void pause() {
        transport.stopReading();
        paused = true;
    }

    /** Never reads at once: that would take the next request in the middle of answering this one. */
    public void resume() {
        if (paused) {
            established = true;
            paused = false;
            catchUpLater();
        }
    }

    /**
     * Runs no request until {@link #goOnBehind}, and reads none: ZooKeeper closes a connection that it reads while its
     * server is down. Returns false, with nothing changed, unless it serves a session that can be carried.
     */
    public boolean hold() {
        if (!established || closing || transport.endsWithRole()) {
            return false;
        }
        held = true;
        transport.stopReading();
        return true;
    }

    /** Ends the hold, after the work in hand, with the gate of the next role. Returns false if it must close instead. */
    public boolean goOnBehind(OutputGate gate) {
        if (closing || !outbox.moveBehind(gate)) {
            return false;
        }
        held = false;
        catchUpLater();
        return true;
    }

    /** Runs no more requests, and closes behind the output so far. */
    public void finish() {
        closing = true;
        inbox.discard();
        outbox.addClose();
    }

    /**
     * Frees all that waits, for a socket that closes now. Returns whether to reset it: the kernel would otherwise go on
     * feeding a slow client its megabytes, and the client would take that for a session that lives.
     */
    public boolean abandon(DisconnectReason reason) {
        boolean behind = outbox.socketFull();
        outbox.close();
        release();
        return outbox.writtenBytes() > SURELY_DELIVERED_BYTES && (behind || NOTHING_LEFT_TO_SAY.contains(reason));
    }

    private void release() {
        closing = true;
        inbox.discard();
        outbox.discard();
        memory.forget(callbacks);
    }

    private void catchUpLater() {
        if (catchUpQueued.compareAndSet(false, true)) {
            patrol.runInTurn(catchUpTask);
        }
    }

    private void catchUp() {
        catchUpQueued.set(false);
        int turn = REQUESTS_IN_A_TURN;
        for (Inbox.Packet next = inbox.first(); next != null && mayRun(); next = inbox.first()) {
            if (turn-- == 0) {
                catchUpLater();
                return;
            }
            try {
                transport.run(next.header(), next.body());
            } catch (IOException | RuntimeException e) {
                LOG.warn("Closing {}", transport, e);
                transport.closeNow(DisconnectReason.IO_EXCEPTION);
            }
            inbox.removeFirst();
        }
        if (notReading()) {
            transport.stopReading();
        } else {
            transport.startReading();
        }
    }

    /** A client that fills the inbox and takes nothing may be blocked in a write, and can only read once we have. */
    private boolean mayRun() {
        return !paused
                && !held
                && (!outbox.congested() || (inbox.isFull() && outbox.waitsForClientAlone() && hasRoom()));
    }

    private boolean hasRoom() {
        return !memory.tight() && transport.unanswered() < UNANSWERED_WHILE_CONGESTED;
    }

    private boolean notReading() {
        return paused || held || inbox.isFull();
    }

    /** One round of the patrol. Returns false once the socket is closed. */
    boolean visit() {
        if (!transport.isOpen()) {
            release();
            return false;
        }
        boolean took = tookOutput();
        boolean heard = sentRequest() && !closing;
        boolean socketFull = outbox.socketFull();
        boolean serving = established && !closing;
        boolean unheard = serving && notReading();
        // Output alone proves little, since a kernel takes it for a stopped process. It counts where nothing else can.
        boolean keptWaiting = unheard || !inbox.isEmpty();
        silentMillis = heard || (took && (keptWaiting || !serving)) ? 0 : silentMillis + countedMillis();
        stalledRounds = socketFull && !took ? stalledRounds + 1 : 0;
        if (silentMillis > patienceMillis(unheard, socketFull)) {
            LOG.info("Closing {}: no sign of life for {} ms", transport, silentMillis);
            ServerMetrics.getMetrics().SESSIONLESS_CONNECTIONS_EXPIRED.add(1);
            transport.closeNow(DisconnectReason.CONNECTION_EXPIRED);
        } else if (serving && ((keptWaiting && took) || (unheard && !socketFull))) {
            transport.touchSession();
        }
        if (inbox.isFull()) {
            // Other connections may have made room.
            catchUpLater();
        }
        return true;
    }

    /** How much of a silent round is held against the client. */
    private int countedMillis() {
        boolean slowed = transport.sessionTimeoutMillis() == 0 && transport.inHandshakeCrowd();
        return slowed ? Patrol.ROUND_MILLIS / PATIENCE_IN_A_CROWD : Patrol.ROUND_MILLIS;
    }

    private boolean tookOutput() {
        long before = taken;
        long unsent = transport.pushUnsent();
        taken = outbox.writtenBytes() - unsent;
        return taken != before;
    }

    private boolean sentRequest() {
        long before = received;
        received = transport.received();
        return received != before;
    }

    private int patienceMillis(boolean unheard, boolean socketFull) {
        int session = transport.sessionTimeoutMillis();
        if (session == 0) {
            return sessionlessMillis;
        }
        if (socketFull && closing) {
            return Math.min(session, sessionlessMillis);
        }
        // Neither side reads. If the client is blocked and not dead, the close frees it in time to save its session.
        return socketFull && unheard ? session / 2 : session;
    }

    @Override
    public String toString() {
        return transport.toString();
    }

    private final class Callbacks implements Outbox.Listener, ClientMemory.Holder {
        @Override
        public void congestionEnded() {
            catchUpLater();
        }

        @Override
        public void finished() {
            release();
            transport.closeWhenSent();
        }

        @Override
        public void tooFarBehindOnEvents() {
            LOG.warn("Closing {}: it is over {} bytes behind on watch events", transport, Outbox.MAX_EVENT_BYTES);
            drop();
        }

        @Override
        public long blame() {
            return (outbox.heldBytes() + inbox.heldBytes()) * (1 + stalledRounds);
        }

        @Override
        public void evict() {
            LOG.warn(
                    "Closing {}: clients' queues fill a third of the heap, and it holds {} bytes",
                    transport,
                    outbox.heldBytes() + inbox.heldBytes());
            drop();
        }

        private void drop() {
            release();
            patrol.later(() -> transport.closeNow(DisconnectReason.CONNECTION_CLOSE_FORCED));
        }
    }
}
