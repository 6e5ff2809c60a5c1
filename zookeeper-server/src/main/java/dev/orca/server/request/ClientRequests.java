package dev.orca.server.request;

import dev.orca.cad.Footprint;
import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadGate.Wait;
import dev.orca.server.engine.Engine;
import dev.orca.server.engine.Replica;
import dev.orca.server.engine.Role;
import dev.orca.server.engine.Term;
import dev.orca.server.link.PacketCodec;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.FinalRequestProcessor;
import org.apache.zookeeper.server.OrcaRequests;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestProcessor;
import org.apache.zookeeper.server.quorum.QuorumZooKeeperServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs this server's client requests in the order of each session, on the thread that brings them or their commit.
 * Writes go to the leader at once, also from behind a read that waits. Guarded by the engine.
 */
public final class ClientRequests implements RequestProcessor {
    private static final Logger LOG = LoggerFactory.getLogger(ClientRequests.class);

    /** A write has no footprint here, and waits for its commit. Only a write has bytes and a tag. */
    private record Queued(Request request, @Nullable Footprint footprint, Wait until, int bytes, int tag) {}

    /** A session's unanswered requests. Their number is bounded by ZooKeeper's {@code globalOutstandingLimit}. */
    private static final class Session {
        final long id;
        long lastWrite;
        final ArrayDeque<Queued> queue = new ArrayDeque<>(4);

        Session(long id) {
            this.id = id;
        }
    }

    private final Term term;
    private final Replica replica;
    private final QuorumZooKeeperServer server;
    private final Role role;
    private final Engine engine;
    private final ReadGate gate;
    private final OutputGate outputs;
    private final boolean leads;
    private final FinalRequestProcessor executor;
    private final DurableWrites durableWrites;
    private final Map<Long, Session> sessions = new HashMap<>();
    /** Sessions whose first request is a read that waits. */
    private final Set<Session> blocked = new LinkedHashSet<>();

    private final AtomicLong unansweredWriteBytes = new AtomicLong();

    private int lastTag = ThreadLocalRandom.current().nextInt();

    public ClientRequests(Term term, QuorumZooKeeperServer server, Role role, boolean leads) {
        this.term = term;
        this.replica = term.replica();
        this.server = server;
        this.role = role;
        this.engine = term.engine();
        this.gate = term.gate();
        this.outputs = term.outputs();
        this.leads = leads;
        this.executor = new FinalRequestProcessor(server);
        this.durableWrites = new DurableWrites(server, replica.config().durablePaths());
    }

    @Override
    public void processRequest(Request request) {
        engine.run(() -> {
            if (request.isQuorum() && !request.isThrottled()) {
                submitWrite(request);
            } else {
                submitRead(request);
            }
        });
    }

    @Override
    public void shutdown() {
        role.close();
    }

    /** Any thread may call this. */
    long unansweredWriteBytes() {
        return unansweredWriteBytes.get();
    }

    private void submitWrite(Request write) {
        if (isFromClosedConnection(write)) {
            server.decInProcess();
            server.requestFinished(write);
            return;
        }
        if (!leads && !PacketCodec.canCarry(write.authInfo)) {
            LOG.warn(
                    "Closing {}: its identities are too large to send to the leader",
                    write.cnxn.getRemoteSocketAddress());
            server.decInProcess();
            server.requestFinished(write);
            write.cnxn.sendCloseSession();
            return;
        }
        // The eager ACL check answers from the local tree and at once, so only where neither can do harm.
        if (!gate.gated() && !sessions.containsKey(write.sessionId) && !passesEagerAclCheck(write)) {
            return;
        }
        Request upgrade = upgradeFor(write);
        if (upgrade != null) {
            role.forward(upgrade, upgrade.cxid);
        }
        int tag = nextTag();
        if (write.cnxn != null) {
            Queued queued = new Queued(write, null, Wait.NONE, OrcaRequests.bodyBytes(write), tag);
            sessions.computeIfAbsent(write.sessionId, Session::new).queue.add(queued);
            unansweredWriteBytes.addAndGet(queued.bytes());
        }
        role.forward(write, tag);
    }

    /** Another thread may have been reading this while the session resumed on a new connection. */
    private static boolean isFromClosedConnection(Request write) {
        return write.cnxn != null
                && write.cnxn.isStale()
                && write.type != OpCode.createSession
                && write.type != OpCode.closeSession;
    }

    /**
     * A learner knows the commit of its write by this, and not by the xid, which a client may use again after a
     * reconnect. It is negative, unlike the xid of any write, and each role on each server counts from a random start.
     */
    private int nextTag() {
        return ++lastTag | Integer.MIN_VALUE;
    }

    private boolean passesEagerAclCheck(Request write) {
        try {
            return server.authWriteRequest(write);
        } catch (RuntimeException e) {
            LOG.debug("The leader will refuse the malformed request {}", write, e);
            return true;
        }
    }

    /** The request that makes a local session global, if this write needs one. */
    private @Nullable Request upgradeFor(Request write) {
        try {
            return server.checkUpgradeSession(write);
        } catch (KeeperException e) {
            write.setException(e);
        } catch (IOException | RuntimeException e) {
            LOG.debug("The leader will refuse the malformed request {}", write, e);
        }
        return null;
    }

    private void submitRead(Request read) {
        Footprint footprint = Footprint.NOTHING;
        Wait wait = Wait.NONE;
        if (read.type == OpCode.sync && !read.isThrottled()) {
            wait = gate.admitBarrier();
        } else if (gate.gated() && !read.isThrottled()) {
            footprint = Footprints.ofRead(read);
            wait = gate.admit(footprint, term.leaseTime());
        }
        if (leads && read.type != OpCode.createSession && read.type != OpCode.closeSession) {
            checkSession(read);
        }
        Queued queued = new Queued(read, footprint, wait, 0, 0);
        boolean ready = gate.ready(wait);
        if (!ready) {
            engine.wake();
        }
        Session session = sessions.isEmpty() ? null : sessions.get(read.sessionId);
        if (session == null && ready) {
            run(queued, footprint, 0);
            return;
        }
        if (session == null) {
            session = new Session(read.sessionId);
            sessions.put(session.id, session);
            blocked.add(session);
        }
        session.queue.add(queued);
    }

    private void checkSession(Request read) {
        try {
            server.getSessionTracker().checkSession(read.sessionId, read.getOwner());
        } catch (KeeperException e) {
            read.setException(e);
        }
    }

    /** Runs the reads whose wait is over. */
    public void runReady() {
        if (!blocked.isEmpty()) {
            blocked.removeIf(session -> !runReady(session));
        }
    }

    /** Returns whether the session is left with a read that waits. */
    private boolean runReady(Session session) {
        for (Queued next = session.queue.peek(); next != null; next = session.queue.peek()) {
            if (next.footprint() == null || !gate.ready(next.until())) {
                return next.footprint() != null;
            }
            run(session.queue.remove(), next.footprint(), session.lastWrite);
        }
        sessions.remove(session.id);
        return false;
    }

    /** @param unconfirmed for a sync, the newest write before it that the leader's answer may not cover */
    private void run(Queued queued, Footprint footprint, long unconfirmed) {
        Request read = queued.request();
        boolean barrier = read.type == OpCode.sync;
        long hold = barrier ? unconfirmed : gate.hold(footprint);
        if (!barrier && read.type != OpCode.ping) {
            replica.reads().increment();
            if (hold > gate.durable() || queued.until().zxid() != 0) {
                replica.readsHeld().increment();
            }
        }
        outputs.repliesReveal(hold);
        if (ModeNode.isAskedFor(read, server)) {
            ModeNode.answer(read, server, role.mode());
        } else {
            executor.processRequest(read);
        }
        outputs.repliesReveal(0);
    }

    /** Applies a committed transaction, and answers its client if that is connected here. */
    public void apply(Request committed) {
        Session session = sessions.isEmpty() ? null : sessions.get(committed.sessionId);
        Queued first = session == null ? null : firstWrite(session);
        if (session == null || first == null || !isCommitOf(first, committed)) {
            gate.applying(committed.zxid);
            executor.processRequest(committed);
            return;
        }
        // Reads that came before this write must not see it. They may stop waiting: the write was proposed after
        // they arrived, so the tree has all that anyone could have seen by then.
        Queued next = session.queue.remove();
        for (; next.footprint() != null; next = session.queue.remove()) {
            run(next, next.footprint(), gate.applied());
        }
        unansweredWriteBytes.addAndGet(-next.bytes());
        Request own = first.request();
        own.setHdr(committed.getHdr());
        own.setTxn(committed.getTxn());
        own.setTxnDigest(committed.getTxnDigest());
        own.zxid = committed.zxid;
        session.lastWrite = own.zxid;
        outputs.repliesAcknowledge(own.zxid, own.zxid > gate.durable() && durableWrites.includes(own));
        gate.applying(own.zxid);
        executor.processRequest(own);
        outputs.repliesReveal(0);
        if (runReady(session)) {
            blocked.add(session);
        } else {
            blocked.remove(session);
        }
    }

    @SuppressWarnings("ReferenceEquality") // The leader proposes the very object that it queued.
    private boolean isCommitOf(Queued own, Request committed) {
        return leads ? own.request() == committed : own.tag() == committed.cxid;
    }

    private static @Nullable Queued firstWrite(Session session) {
        for (Queued queued : session.queue) {
            if (queued.footprint() == null) {
                return queued;
            }
        }
        return null;
    }
}
