package dev.orca.core.follow;

import dev.orca.cad.Mode;
import dev.orca.cad.Question;
import dev.orca.core.Disk;
import dev.orca.core.Host;
import dev.orca.core.Log;
import dev.orca.core.Proposal;
import dev.orca.core.StepDown;
import dev.orca.core.Surroundings;
import dev.orca.core.Write;
import dev.orca.core.Zxids;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lane.Submission;
import dev.orca.core.role.Claim;
import dev.orca.core.role.Condition;
import dev.orca.core.role.Pipeline;
import dev.orca.core.role.Resumption;
import dev.orca.core.role.ServingRole;
import dev.orca.core.wire.FarewellPacket;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The role of a follower or observer once it has synced. */
public final class Following implements ServingRole, Link.Receiver {
    private final Surroundings around;
    private final Host host;
    private final Link link;
    private final Seat seat;
    private final long epoch;
    private final Pipeline pipeline;
    private final Uplink uplink;
    private final Forwarder forwarder;
    private final Carrying carrying;
    private final Inflow<LearnerStore> inflow;

    /** What the leader is told of this server's progress, kept back until the lanes know as much. */
    private final List<Packet> reports = new ArrayList<>();

    /** The tree from the sync may be ahead of the durable index, and must not be shown before that has caught up. */
    private final long mustBeDurable;

    private @Nullable Runnable onServing;
    private long lastLogged;
    private boolean hasWitness;

    /** What a role needs that exists only once its server has synced. */
    public record Parts(Link link, Log log, Lanes lanes, Observers observers) {}

    /** @param onServing runs once the tree may be shown to clients and observers */
    public Following(Surroundings around, Disk<LearnerStore> disk, Synced synced, Parts parts, Runnable onServing)
            throws IOException {
        this.around = around;
        this.host = around.host();
        this.link = parts.link();
        this.seat = synced.seat();
        this.epoch = Zxids.epoch(synced.epochStart());
        this.onServing = onServing;
        this.inflow = new Inflow<>(around, disk, synced, link, this::handle);
        Mode mode = synced.mode(around.settings().mode());
        long applied = around.database().lastZxid();
        this.lastLogged = Math.max(synced.epochStart(), applied);
        this.pipeline = new Pipeline(around, mode.reads(), parts.log(), parts.lanes(), applied, lastLogged);
        this.forwarder = new Forwarder(host, pipeline, link, parts.observers(), synced);
        this.carrying = new Carrying(around, pipeline, link, synced);
        // No gate stands between this tree and local reads, or the observers that copy it.
        boolean durableOnly = (seat.isMaster() || !mode.leased())
                && !mode.weak()
                && synced.leader().orElse(Hello.ZOOKEEPER).mode().writes().acknowledgesEarly();
        this.mustBeDurable = durableOnly ? applied : 0;
        this.uplink = synced.leader().isPresent()
                ? new OrcaUplink(around, pipeline, this::commitThrough, reports::add, seat.observer(), durableOnly)
                : new ClassicUplink(pipeline, reports::add, seat.observer(), mode);
    }

    @Override
    public void receive(Packet packet) throws IOException {
        inflow.receive(packet);
    }

    @Override
    public void closed(String reason) {
        stepDown("the connection to the leader ended: " + reason);
    }

    private void handle(Packet packet) throws IOException {
        switch (packet.type()) {
            case Packet.PROPOSAL -> take(around.database().parseProposal(packet.bytes(0)));
            case Packet.COMMIT -> {
                uplink.committed(packet.zxid());
                commitThrough(packet.zxid());
            }
            case Packet.COMMIT_AND_ACTIVATE ->
                activate(packet.zxid(), packet.read(Long.BYTES).getLong());
            case Packet.PING -> answerPing(packet.zxid());
            case Packet.REVALIDATE -> forwarder.judged(packet);
            case Packet.ROSTER -> inflow.takeRoster(packet);
            case Packet.FLOOR -> {
                hasWitness = packet.zxid() != Zxids.NONE;
                pipeline.floorIs(packet.zxid());
            }
            case Packet.HOLD -> carrying.hold();
            case Packet.CARRY -> carrying.carry(packet);
            case Packet.CLAIM -> carrying.judged(packet);
            case Packet.FAREWELL -> {
                around.self().farewell(FarewellPacket.read(packet, seat.leader(), epoch));
                stepDown("the leader is leaving");
            }
            default -> {
                if (!uplink.receive(packet)) {
                    host.warn("Ignoring a packet of type " + packet.type() + " from the leader");
                }
            }
        }
    }

    private void answerPing(long zxid) {
        SessionPackets.pings(zxid, around.database().takeActiveSessions()).forEach(link::send);
    }

    private void take(Proposal proposal) throws IOException {
        Joining.checkFollows(lastLogged, proposal.zxid());
        inflow.take(proposal, this::log);
    }

    private void log(Proposal proposal) {
        lastLogged = proposal.zxid();
        pipeline.log(proposal, forwarder.claim(proposal));
        uplink.logged(proposal.zxid());
    }

    private void commitThrough(long zxid) throws IOException {
        if (zxid > lastLogged) {
            throw new IOException("the leader committed 0x%x, but has sent only 0x%x".formatted(zxid, lastLogged));
        }
        for (Proposal next = pipeline.nextThrough(zxid); next != null; next = pipeline.nextThrough(zxid)) {
            forwarder.committing(next);
            pipeline.applyNext();
        }
    }

    private void activate(long zxid, long nextLeader) throws IOException {
        uplink.committed(zxid);
        commitThrough(zxid - 1);
        Proposal reconfig = pipeline.nextThrough(zxid);
        byte[] configuration = reconfig == null ? null : reconfig.configuration();
        if (reconfig == null || configuration == null) {
            throw new IOException("the leader activated 0x%x, which is no pending reconfig".formatted(zxid));
        }
        // This server may no longer be a voter, whom the next leader would wait for.
        pipeline.gate().leaseEndsAt(0);
        pipeline.publish(uplink.mode());
        inflow.store(store -> store.activateConfiguration(configuration, nextLeader, zxid), newRole -> {
            forwarder.activating(reconfig, nextLeader);
            pipeline.applyNext();
            if (newRole) {
                // A reconfig commits only once it is durable, so its client can still be answered.
                pipeline.gate().durableThrough(zxid);
                stepDown("a reconfig has changed this server's role or its leader");
            }
        });
    }

    private void stepDown(String reason) {
        pipeline.gate().leaseEndsAt(0);
        pipeline.publish(uplink.mode());
        pipeline.keepHouse();
        throw new StepDown(reason);
    }

    @Override
    public void burst() throws IOException {
        inflow.handleDeferred();
        long now = host.nanos();
        pipeline.publish(uplink.mode());
        forwarder.answerObservers();
        uplink.burst(now);
        if (!reports.isEmpty()) {
            pipeline.publishLease();
            reports.forEach(link::send);
            reports.clear();
        }
        followUp(now);
        link.flush();
    }

    private void followUp(long now) {
        boolean paused = inflow.isStoring() || pipeline.isFull();
        link.pause(paused);
        if (hasWitness) {
            inflow.keepInTouch(paused, now);
        }
        if (hasWitness && inflow.hasLostItsSite()) {
            stepDown("the leader has fallen silent");
        }
        if (inflow.halfTickPassed(now)) {
            if (inflow.isSilent()) {
                stepDown("nothing has come from the leader within syncLimit");
            }
            if (paused) {
                // The leader's pings lie unread, while clients get theirs answered and so see no reason to move.
                answerPing(0);
            }
        }
        pipeline.keepHouse();
        if (uplink.knowsMode()) {
            around.self().showMode(uplink.mode());
        }
        if (onServing != null && mayServe()) {
            onServing.run();
            onServing = null;
        }
        if (pipeline.journal().marked()) {
            host.wakeBy(now + around.settings().heartbeatNanos() / TICKS_PER_HEARTBEAT);
        }
    }

    @Override
    public void submit(Submission submission) {
        if (pipeline.admit(submission)) {
            forwarder.forward(submission);
        }
    }

    @Override
    public void submitOwn(Write write) {
        forwarder.forwardOwn(write);
    }

    @Override
    public void needs(int lane, Question question, long demand) {
        pipeline.needs(lane, question, demand);
    }

    @Override
    public void resume(Resumption resumption) {
        forwarder.resume(resumption);
    }

    @Override
    public void claim(Claim claim) {
        carrying.claim(claim);
    }

    /** For what an observer master's observers send. */
    public Forwarder forwarder() {
        return forwarder;
    }

    @Override
    public void whenDurableHere(long zxid, Runnable action) {
        pipeline.whenDurableHere(zxid, action);
    }

    @Override
    public void leave() {
        if (!uplink.handBack()) {
            stepDown("the server is stopping");
        }
        host.wake();
    }

    @Override
    public Optional<Condition> condition() {
        return Optional.of(pipeline.condition(uplink.mode(), Optional.empty(), Optional.empty()));
    }

    /** Whether the tree may be shown to clients and observers. */
    public boolean mayServe() {
        return pipeline.gate().durable() >= mustBeDurable;
    }
}
