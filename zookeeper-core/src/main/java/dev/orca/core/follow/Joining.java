package dev.orca.core.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Mode;
import dev.orca.core.Host;
import dev.orca.core.Proposal;
import dev.orca.core.Self;
import dev.orca.core.Settings;
import dev.orca.core.Surroundings;
import dev.orca.core.Zxids;
import dev.orca.core.repair.WaitReasons;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * A learner's side of ZooKeeper's epoch handshake and sync. A server that joins serves nobody, so this alone calls its
 * store directly: the host runs all of it where it may wait. An exception ends the attempt.
 */
public final class Joining {
    /** Each moves only to the next. */
    private sealed interface Stage {}

    private record AwaitingOffer() implements Stage {}

    private record AwaitingBase(Offer offer) implements Stage {}

    /** @param base the zxid of the tree that the transactions continue */
    private record TakingHistory(Offer offer, boolean overSnapshot, long base) implements Stage {}

    private record AwaitingUpToDate(Offer offer, Packet newLeader) implements Stage {}

    private record Done(Synced result) implements Stage {}

    private record Offer(long epochStart, Optional<Hello> leader) {}

    private final Settings settings;
    private final Host host;
    private final Self self;
    private final LearnerStore store;
    private final Seat seat;
    private final Consumer<Packet> leader;
    private final Hello hello;
    private final LineageCheck lineage;
    private final ArrayDeque<Proposal> uncommitted = new ArrayDeque<>();
    private final List<Packet> putAside = new ArrayList<>();

    private Stage stage = new AwaitingOffer();
    private long lastReceived;

    public Joining(Surroundings around, LearnerStore store, Seat seat, Consumer<Packet> leader) throws IOException {
        this.settings = around.settings();
        this.host = around.host();
        this.self = around.self();
        this.store = store;
        this.seat = seat;
        this.leader = leader;
        this.hello = self.hello(false)
                .with(
                        store.acceptsLoss(),
                        store instanceof WitnessStore witness ? Optional.of(witness.reserve()) : Optional.empty());
        this.lineage = new LineageCheck(self, store, seat);
    }

    /** Sends the first packet. */
    public void start() {
        byte[] info = ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES)
                .putLong(settings.id())
                .putInt(Packet.PROTOCOL_VERSION)
                .putLong(store.configurations().current().version())
                .array();
        int type = seat.observer() ? Packet.OBSERVER_INFO : Packet.FOLLOWER_INFO;
        leader.accept(Packet.of(type, Zxids.start(store.acceptedEpoch()), Control.append(info, hello)));
    }

    public void receive(Packet packet) throws IOException {
        if (stage instanceof AwaitingOffer) {
            stage = new AwaitingBase(promise(lineage.unlessRefusal(packet)));
        } else if (stage instanceof AwaitingBase awaiting) {
            awaitBase(awaiting.offer(), lineage.unlessRefusal(packet));
        } else if (stage instanceof TakingHistory taking) {
            for (Packet part : packet.informs() ? packet.asProposalAndCommit() : List.of(packet)) {
                takeHistory(taking, part);
            }
        } else if (stage instanceof AwaitingUpToDate awaiting) {
            awaitUpToDate(awaiting, packet);
        } else {
            throw new IllegalStateException("the sync is over");
        }
    }

    /** The new epoch's zxid zero, right after this server has promised it. */
    public OptionalLong promised() {
        return stage instanceof AwaitingBase awaiting
                ? OptionalLong.of(awaiting.offer().epochStart())
                : OptionalLong.empty();
    }

    public Optional<Synced> result() {
        return stage instanceof Done done ? Optional.of(done.result()) : Optional.empty();
    }

    private Offer promise(Packet offer) throws IOException {
        Optional<Hello> orca = Control.hello(
                offer.expect(Packet.LEADER_INFO).read(Integer.BYTES).position(Integer.BYTES));
        long epoch = Zxids.epoch(offer.zxid());
        if (hello.reserve().isPresent() && orca.orElse(Hello.ZOOKEEPER).floor().isEmpty()) {
            store.refuse(seat.leader(), new Refusal(WaitReasons.LEADER_KNOWS_NO_WITNESS, false));
            throw new IOException("not following: " + WaitReasons.LEADER_KNOWS_NO_WITNESS);
        }
        lineage.beforePromise(orca, epoch);
        store.heard(orca.orElse(Hello.ZOOKEEPER));
        long accepted = store.acceptedEpoch();
        if (epoch < accepted) {
            throw new IOException("the leader's epoch " + epoch + " is below the accepted epoch " + accepted);
        }
        int currentEpoch = epoch == accepted ? -1 : (int) store.currentEpoch();
        if (epoch > accepted) {
            store.storePromise(epoch);
        }
        // ZooKeeper reads no hello, but sends a snapshot to a server that claims to have no log.
        boolean noLog =
                (hello.wantsSnapshot() && orca.isEmpty()) || !lineage.fit().sharesZxids();
        if (orca.isEmpty()) {
            // Such a claim counts for no quorum, so it is made only once.
            store.wantSnapshot(false);
        }
        leader.accept(Packet.ofInt(Packet.ACK_EPOCH, noLog ? Zxids.NONE : store.lastLoggedZxid(), currentEpoch));
        return new Offer(Zxids.start(epoch), orca);
    }

    private void awaitBase(Offer offer, Packet packet) throws IOException {
        if (packet.type() == Packet.WAITING) {
            self.showWaiting(UTF_8.decode(packet.read(0)).toString());
            if (store.acceptsLoss() && !hello.acceptsLoss()) {
                throw new IOException("joining again, to bring the operator's consent to a loss");
            }
        } else if (packet.type() == Packet.LINEAGE) {
            lineage.offered(Control.lineage(packet.data()));
        } else {
            self.showWaiting(null);
            lineage.beforeSync(packet);
            lastReceived = adoptBase(packet);
            stage = new TakingHistory(offer, packet.type() == Packet.SNAP, lastReceived);
        }
    }

    private long adoptBase(Packet packet) throws IOException {
        if (packet.type() == Packet.REBASE && store instanceof WitnessStore witness) {
            return witness.rebase(packet.zxid(), lineage.fit()).base();
        }
        return switch (packet.type()) {
            case Packet.DIFF -> store.keepHistory();
            case Packet.TRUNC -> truncate(packet.zxid());
            case Packet.SNAP -> store.receiveSnapshot(packet.zxid());
            default -> throw new IOException("a sync cannot start with a packet of type " + packet.type());
        };
    }

    private long truncate(long zxid) throws IOException {
        host.warn("Dropping what follows " + Zxids.hex(zxid) + ", which the leader does not have");
        OptionalLong left = store.truncate(zxid);
        if (left.isEmpty()) {
            store.wantSnapshot(true);
            throw new IOException("no snapshot here is old enough for that; joining again for the leader's");
        }
        return left.getAsLong();
    }

    private void takeHistory(TakingHistory taking, Packet packet) throws IOException {
        switch (packet.type()) {
            case Packet.PROPOSAL -> take(store.parse(packet.bytes(0)), taking.overSnapshot());
            case Packet.COMMIT, Packet.COMMIT_AND_ACTIVATE -> commit(packet, taking);
            case Packet.ROSTER -> self.useRoster(Control.roster(packet.data()));
            case Packet.NEW_LEADER -> confirm(taking, packet);
            default -> {}
        }
    }

    private void take(Proposal proposal, boolean overSnapshot) throws IOException {
        // ZooKeeper names a snapshot by a zxid that it reads after it has begun to queue proposals.
        if (!overSnapshot || proposal.zxid() > lastReceived) {
            checkFollows(lastReceived, proposal.zxid());
            lastReceived = proposal.zxid();
        }
        byte[] configuration = proposal.configuration();
        if (configuration != null) {
            store.proposeConfiguration(configuration);
        }
        uncommitted.add(proposal);
    }

    private void commit(Packet commit, TakingHistory taking) throws IOException {
        Proposal proposal = uncommitted.poll();
        if (proposal == null || proposal.zxid() != commit.zxid()) {
            throw new IOException("the leader committed " + Zxids.hex(commit.zxid()) + " out of turn");
        }
        byte[] configuration = proposal.configuration();
        if (commit.type() == Packet.COMMIT_AND_ACTIVATE
                && configuration != null
                && store.activateConfiguration(
                        configuration, commit.read(Long.BYTES).getLong(), commit.zxid())) {
            throw new IOException("a reconfig has changed this server's role or its leader");
        }
        // Applied again, one that the snapshot has would undo later ones that may not be sent again.
        if (!taking.overSnapshot() || proposal.zxid() > taking.base()) {
            store.replay(proposal, taking.overSnapshot());
        }
    }

    private void confirm(TakingHistory taking, Packet newLeader) throws IOException {
        long epochStart = taking.offer().epochStart();
        if (namesConfiguration(newLeader)) {
            store.proposeConfiguration(newLeader.bytes(0));
        }
        if (taking.offer().leader().isEmpty() && !seat.observer()) {
            self.useRoster(self.roster().seen(seat.leader(), Mode.STOCK, epochStart));
        }
        store.saveRoster();
        store.storeHistory(
                Zxids.epoch(epochStart), taking.overSnapshot() ? Optional.of(lineage.fit()) : Optional.empty());
        store.wantSnapshot(false);
        lineage.synced();
        store.caughtUp();
        leader.accept(Packet.of(Packet.ACK, epochStart));
        uncommitted.forEach(proposal -> putAside.add(Packet.of(Packet.PROPOSAL, proposal.zxid(), proposal.bytes())));
        stage = new AwaitingUpToDate(taking.offer(), newLeader);
    }

    private void awaitUpToDate(AwaitingUpToDate awaiting, Packet packet) throws IOException {
        if (packet.type() == Packet.LINEAGE) {
            lineage.confirmed(Control.lineage(packet.data()));
        } else if (packet.type() != Packet.UP_TO_DATE) {
            putAside.add(packet);
        } else if (namesConfiguration(awaiting.newLeader())
                && store.confirmConfiguration(awaiting.newLeader().bytes(0))) {
            throw new IOException("a reconfig has changed this server's role or its leader");
        } else {
            Offer offer = awaiting.offer();
            stage = new Done(new Synced(seat, offer.epochStart(), offer.leader(), List.copyOf(putAside)));
            putAside.clear();
        }
    }

    private static boolean namesConfiguration(Packet newLeader) {
        return newLeader.dataBytes() > 1;
    }

    static void checkFollows(long previous, long next) throws IOException {
        boolean laterEpoch = Zxids.epoch(next) > Zxids.epoch(previous);
        boolean firstOfEpoch = next > previous && Zxids.counter(previous) == 0;
        if (next != previous + 1 && !laterEpoch && !firstOfEpoch) {
            throw new IOException("the leader sent " + Zxids.hex(next) + " after " + Zxids.hex(previous));
        }
    }
}
