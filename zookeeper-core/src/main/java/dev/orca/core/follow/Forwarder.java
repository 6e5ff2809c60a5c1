package dev.orca.core.follow;

import dev.orca.cad.ReadGate;
import dev.orca.core.Host;
import dev.orca.core.Proposal;
import dev.orca.core.Write;
import dev.orca.core.lane.Submission;
import dev.orca.core.role.Pipeline;
import dev.orca.core.role.Resumption;
import dev.orca.core.role.Resumptions;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Takes writes and resumed sessions to the leader, this server's and its observers', and knows their answers again. */
public final class Forwarder {
    private final Host host;
    private final Pipeline pipeline;
    private final Resumptions resumptions;
    private final Link link;
    private final Observers observers;
    private final ObserverRelay relay;
    private final boolean master;
    private final boolean orcaLeader;

    /** By tag. Bounded by {@code globalOutstandingLimit}. */
    private final Map<Integer, Submission> unproposed = new HashMap<>();

    private int lastTag;

    Forwarder(Host host, Pipeline pipeline, Link link, Observers observers, Synced synced) {
        this.host = host;
        this.pipeline = pipeline;
        this.resumptions = pipeline.resumptions();
        this.link = link;
        this.observers = observers;
        this.relay = new ObserverRelay(pipeline.gate());
        this.master = synced.seat().isMaster();
        this.orcaLeader = synced.leader().isPresent();
        this.lastTag = (int) host.random();
    }

    void forward(Submission submission) {
        Write write = submission.write();
        int tag = nextTag();
        unproposed.put(tag, submission);
        send(write.forwarded(tag, !write.opensSession() && relay.hasMoved(write.session(), Optional.empty())));
    }

    void forwardOwn(Write write) {
        send(write.forwarded(nextTag(), false));
    }

    /**
     * A learner knows the commit of its write by this, and not by the xid, which a client may use again after a
     * reconnect. It is negative, unlike the xid of any write, and each role on each server counts from a random start.
     */
    private int nextTag() {
        return ++lastTag | Integer.MIN_VALUE;
    }

    /** The write of this server's that a proposal comes from, if any. */
    @Nullable
    Submission claim(Proposal proposal) {
        Submission own = unproposed.isEmpty() ? null : unproposed.get(proposal.tag());
        return own != null && own.write().session() == proposal.session() ? unproposed.remove(proposal.tag()) : null;
    }

    void resume(Resumption resumption) {
        if (!resumptions.arrived(resumption)) {
            return;
        }
        long session = resumption.session();
        Optional<Boolean> local = resumption.localVerdict();
        if (local.isPresent()) {
            resumptions.judged(new SessionPackets.Verdict(session, local.get(), OptionalLong.empty()), 0);
            host.wake();
        } else {
            ask(new SessionPackets.Renewal(session, resumption.timeoutMillis()), Optional.empty());
        }
    }

    private void ask(SessionPackets.Renewal renewal, Optional<Object> observer) {
        if (master) {
            relay.resuming(renewal.session(), observer);
        }
        send(SessionPackets.resume(resumptions.stamp(), renewal));
    }

    void judged(Packet packet) throws IOException {
        SessionPackets.Verdict verdict = SessionPackets.verdict(packet);
        SessionPackets.Verdict bare =
                new SessionPackets.Verdict(verdict.session(), verdict.valid(), OptionalLong.empty());
        if (!master) {
            resumptions.judged(orcaLeader ? verdict : bare, packet.zxid());
            return;
        }
        if (!verdict.valid()) {
            relay.expired(verdict.session());
        }
        // It may be for a ZooKeeper observer, which would pass it on to its client at once.
        relay.afterBarrier(() -> {
            if (!observers.takeVerdict(packet)) {
                resumptions.judged(bare, 0);
                host.wake();
            }
        });
    }

    /** An observer's write. */
    public void relayWrite(Write write, int xid, Object observer) {
        relay.forwarding(write.session(), xid);
        send(write.forwarded(xid, relay.hasMoved(write.session(), Optional.of(observer))));
    }

    /** Runs the action once a sync that an observer has just asked for is complete. */
    public void relaySync(Runnable answer) {
        relay.afterBarrier(answer);
        host.wake();
    }

    /** The same for an observer's read, which a lease can answer. The action is given the durable index. */
    public void relayRead(LongConsumer answer) {
        ReadGate gate = pipeline.gate();
        Runnable withDurable = () -> answer.accept(gate.durable());
        if (gate.leased(pipeline.leaseTime())) {
            relay.afterReceived(pipeline.lastReceived(), withDurable);
        } else {
            relay.afterBarrier(withDurable);
        }
        host.wake();
    }

    /** A session resumes at an observer. */
    public void relayResume(SessionPackets.Renewal renewal, Object observer) {
        ask(renewal, Optional.of(observer));
    }

    void committing(Proposal proposal) {
        if (master) {
            relay.committing(proposal);
            observers.committed(proposal);
        }
    }

    void activating(Proposal reconfig, long nextLeader) {
        if (master) {
            relay.committing(reconfig);
            observers.activated(reconfig, nextLeader);
        }
    }

    void answerObservers() {
        relay.answerReady();
    }

    private void send(Packet packet) {
        link.send(packet);
        host.wake();
    }
}
