package dev.orca.core.follow;

import dev.orca.cad.Lineage;
import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadRule;
import dev.orca.cad.Reporter;
import dev.orca.cad.Reserve;
import dev.orca.cad.WriteRule;
import dev.orca.core.Disk;
import dev.orca.core.Host;
import dev.orca.core.Invariant;
import dev.orca.core.Log;
import dev.orca.core.Proposal;
import dev.orca.core.StepDown;
import dev.orca.core.Surroundings;
import dev.orca.core.Zxids;
import dev.orca.core.role.Condition;
import dev.orca.core.role.Journal;
import dev.orca.core.role.Role;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.FarewellPacket;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The role of a witness once it has synced. It logs and acknowledges as a follower does, and applies nothing.
 *
 * <p>Its log has no gap from its base on, and its base is always a floor. So whatever it acknowledges, it and a quorum of
 * data voters can rebuild between them.
 */
public final class Witnessing implements Role, Link.Receiver {
    private final Surroundings around;
    private final Host host;
    private final Disk<WitnessStore> disk;
    private final Link link;
    private final Seat seat;
    private final long epoch;
    private final Inflow<WitnessStore> inflow;
    private final Journal journal;
    private final ReadGate gate = new ReadGate(ReadRule.LOCAL, false, 0);
    private final Reporter reporter;
    private final Holdings holdings;

    private @Nullable Proposal reconfig;
    private @Nullable Reserve toldReserve;
    private long lastLogged;
    private long floor;
    private boolean fed = true;
    private boolean discarding;

    /** @param reserve what it holds after the sync, which is all on disk */
    public Witnessing(Surroundings around, Disk<WitnessStore> disk, Synced synced, Link link, Log log, Reserve reserve)
            throws IOException {
        this.around = around;
        this.host = around.host();
        this.disk = disk;
        this.link = link;
        this.seat = synced.seat();
        this.epoch = Zxids.epoch(synced.epochStart());
        this.inflow = new Inflow<>(around, disk, synced, link, this::handle);
        this.lastLogged = Math.max(synced.epochStart(), around.database().lastZxid());
        this.journal = new Journal(log, around.settings(), lastLogged);
        this.reporter = new Reporter(gate, around.settings().leaseTimes(), false);
        this.holdings = new Holdings(reserve);
    }

    @Override
    public void receive(Packet packet) throws IOException {
        inflow.receive(packet);
    }

    @Override
    public void closed(String reason) {
        throw new StepDown("the connection to the leader ended: " + reason);
    }

    private void handle(Packet packet) throws IOException {
        switch (packet.type()) {
            case Packet.PROPOSAL -> {
                Proposal proposal = around.database().parseProposal(packet.bytes(0));
                Joining.checkFollows(lastLogged, proposal.zxid());
                inflow.take(proposal, this::log);
            }
            case Packet.STATUS -> {
                reporter.status(Control.status(packet.data()));
                journal.leaderSays(reporter.fast() && !seat.observer(), host.nanos());
            }
            case Packet.FLOOR -> {
                floor = packet.zxid();
                fed = packet.read(Integer.BYTES).getInt() != 0;
                around.self().raiseFloor(floor);
            }
            case Packet.REBASE -> rebase(packet.zxid());
            case Packet.COMMIT_AND_ACTIVATE ->
                activate(packet.zxid(), packet.read(Long.BYTES).getLong());
            case Packet.PING -> link.send(SessionPackets.ping(packet.zxid()));
            case Packet.ROSTER -> inflow.takeRoster(packet);
            case Packet.FAREWELL -> {
                around.self().farewell(FarewellPacket.read(packet, seat.leader(), epoch));
                throw new StepDown("the leader is leaving");
            }
            default -> host.warn("Ignoring a packet of type " + packet.type() + " from the leader");
        }
    }

    private void log(Proposal proposal) {
        lastLogged = proposal.zxid();
        reconfig = proposal.configuration() == null ? reconfig : proposal;
        journal.append(proposal);
        journal.rollEvery(holdings.stepBytes());
        holdings.logged(proposal);
    }

    private void rebase(long base) {
        Invariant.check(base >= lastLogged, "a witness drops nothing above the floor");
        lastLogged = base;
        inflow.store(store -> store.rebase(base, Lineage.Fit.CONTAINED), holdings::rebased);
    }

    private void activate(long zxid, long nextLeader) throws IOException {
        byte[] text = reconfig == null || reconfig.zxid() != zxid ? null : reconfig.configuration();
        if (text == null) {
            throw new IOException("the leader activated 0x%x, which is no pending reconfig".formatted(zxid));
        }
        inflow.store(store -> store.activateConfiguration(text, nextLeader, zxid), newRole -> {
            if (newRole) {
                throw new StepDown("a reconfig has changed this server's role or its leader");
            }
        });
    }

    @Override
    public void burst() throws IOException {
        inflow.handleDeferred();
        long now = host.nanos();
        WriteRule writes = seat.observer() ? WriteRule.MEMORY : reporter.writes();
        Progress progress = journal.advance(writes, reporter.flushThrough(), now);
        // First, so that the leader never counts a record as on disk that it does not count against the reserve.
        if (!holdings.reserve().equals(toldReserve)) {
            toldReserve = holdings.reserve();
            link.send(Packet.of(Packet.RESERVE, 0, Control.encode(holdings.reserve())));
        }
        reporter.appended(journal.appended());
        reporter.report(progress, journal.eager(), now)
                .ifPresent(report -> link.send(Packet.of(Packet.REPORT, 0, Control.encode(report))));
        followUp(progress, now);
        link.flush();
    }

    private void followUp(Progress progress, long now) {
        boolean paused = inflow.isStoring() || journal.backlogFull();
        link.pause(paused);
        inflow.keepInTouch(paused, now);
        if ((inflow.halfTickPassed(now) && inflow.isSilent()) || inflow.hasLostItsSite()) {
            throw new StepDown("the leader has fallen silent");
        }
        around.self().durableThrough(Math.min(gate.durable(), progress.persisted()));
        if (!discarding && !inflow.isStoring()) {
            holdings.discardDue(floor, progress.persisted(), fed).ifPresent(this::discardThrough);
        }
        if (journal.marked()) {
            host.wakeBy(now + around.settings().heartbeatNanos() / TICKS_PER_HEARTBEAT);
        }
    }

    private void discardThrough(long base) {
        discarding = true;
        disk.inOrder(store -> store.discardThrough(base), freedBytes -> {
            discarding = false;
            holdings.discarded(base, freedBytes);
            host.wake();
        });
    }

    @Override
    public void leave() {
        throw new StepDown("the server is stopping");
    }

    @Override
    public Optional<Condition> condition() {
        return Optional.of(new Condition(
                new Mode(reporter.writes(), around.settings().mode().reads()),
                false,
                0,
                lastLogged,
                journal.progress().persisted(),
                gate.durable(),
                Optional.empty(),
                Optional.of(new Condition.Holding(holdings.reserve(), fed))));
    }
}
