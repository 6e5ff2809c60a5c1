package dev.orca.core.lead;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.ReadGate;
import dev.orca.cad.Roster;
import dev.orca.core.Configurations;
import dev.orca.core.Database;
import dev.orca.core.Entry;
import dev.orca.core.Host;
import dev.orca.core.Settings;
import dev.orca.core.Version;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.Refusal;
import dev.orca.saucr.EpochRule.Position;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The leader's side of one connection, through ZooKeeper's epoch handshake and sync. A fault ends only that connection. */
final class Learner implements Link.Receiver {
    private static final long CONFIRMATION_NANOS = Duration.ofMillis(500).toNanos();

    /** Each moves only to the next, or to one of the last three. */
    private sealed interface Stage {}

    private sealed interface Fed extends Stage {
        Feed feed();
    }

    private record Connected() implements Stage {}

    /** Waits for the leader to choose its epoch. */
    private record Introduced(Introduction who) implements Stage {}

    private record Offered(Introduction who) implements Stage {}

    /** Waits for the leader to establish its epoch. */
    private record Promised(Introduction who, long zxid) implements Stage {}

    private record Placing(Introduction who, WitnessSync sync) implements Stage {}

    /** Waits for its turn to have the log read. */
    private record Queued(Introduction who, long zxid) implements Stage {}

    /** The log is being read for it, or a snapshot is being sent. */
    private record Preparing(Feed feed) implements Fed {}

    private record CatchingUp(Feed feed, long through) implements Fed {}

    private record Confirming(Feed feed, long through, Roster roster) implements Fed {}

    /** Waits for a quorum to get as far. */
    private record Confirmed(Feed feed, long through, Roster roster) implements Fed {}

    private record Live(Feed feed, LearnerInput input) implements Fed {}

    /** It is refused, but must be fenced only if a quorum confirms that this leader is not deposed. */
    private record Doubted(String reason, ReadGate.Wait confirmation, long deadline) implements Stage {}

    /** It has been told why, and closes the connection itself. */
    private record Refused() implements Stage {}

    private record Gone() implements Stage {}

    private final Epoch epoch;
    private final Candidacy candidacy;
    private final Supplier<Optional<Broadcast>> broadcast;
    private final JoinRules rules;
    private final LearnerLink link;
    private final Host host;

    private Stage stage = new Connected();
    private OptionalLong server = OptionalLong.empty();
    private EnsembleId offeredId = EnsembleId.NONE;
    private long remindAt;
    private long snapshotBytesSent;
    private int halfTicks;
    private int silentHalfTicks;

    Learner(Epoch epoch, Candidacy candidacy, Supplier<Optional<Broadcast>> broadcast, LearnerLink link) {
        this.epoch = epoch;
        this.candidacy = candidacy;
        this.broadcast = broadcast;
        this.rules = new JoinRules(epoch, broadcast);
        this.link = link;
        this.host = epoch.around().host();
    }

    @Override
    public void receive(Packet packet) {
        if (stage instanceof Live live && live.feed().learner().observer()) {
            epoch.observerInput()
                    .receive(link, packet, !rules.mayVote(live.feed().learner()), this::handle);
        } else {
            handle(packet);
        }
        host.wake();
    }

    private void handle(Packet packet) {
        silentHalfTicks = 0;
        try {
            if (stage instanceof Live live) {
                live.input().receive(packet);
            } else if (stage instanceof Connected) {
                introduce(Introduction.parse(packet, host.nanos()));
            } else if (stage instanceof Offered offered) {
                promise(offered.who(), packet.expect(Packet.ACK_EPOCH));
            } else if (acknowledgesHistory(packet)) {
                return;
            } else if (stage instanceof Confirming confirming) {
                packet.expect(Packet.ACK);
                confirm(confirming);
            } else if (!(stage instanceof Gone)) {
                throw new IOException("it sent a packet of type " + packet.type() + " out of turn");
            }
        } catch (IOException e) {
            closed(String.valueOf(e.getMessage()));
        }
    }

    /** Some versions of ZooKeeper do, though the acknowledgement of the epoch covers it all. */
    private boolean acknowledgesHistory(Packet packet) {
        return packet.type() == Packet.ACK
                && (stage instanceof CatchingUp
                        || stage instanceof Confirmed
                        || (stage instanceof Confirming && packet.zxid() != epochStart()));
    }

    private void introduce(Introduction who) throws IOException {
        if (who.server() == epoch.around().settings().id()) {
            throw new IOException("another server claims this one's id, " + who.server());
        }
        if (refuse(who)) {
            return;
        }
        if (rules.hasLaterConfiguration(who)) {
            throw new IOException("server " + who.server() + " has a later configuration than this leader");
        }
        server = OptionalLong.of(who.server());
        link.identified(who.server(), who.observer());
        candidacy.introduced(who);
        stage = new Introduced(who);
    }

    private boolean refuse(Introduction who) {
        Optional<Refusal> refusal = who.hello().lineage().flatMap(epoch.lineage()::refusal);
        refusal.ifPresent(why -> {
            host.info("Server " + who.server() + " cannot follow this leader. In its words: " + why.reason());
            server = OptionalLong.empty();
            Broadcast open = broadcast.get().orElse(null);
            if (why.hasQuorum() || open == null) {
                turnAway(why);
            } else {
                stage = new Doubted(why.reason(), open.gate().admitBarrier(), host.nanos() + CONFIRMATION_NANOS);
                host.wake();
            }
        });
        return refusal.isPresent();
    }

    private void settleDoubt(Doubted doubted, long now) {
        boolean confirmed = broadcast.get().orElseThrow().gate().ready(doubted.confirmation());
        if (confirmed || now >= doubted.deadline()) {
            turnAway(new Refusal(doubted.reason(), confirmed));
        } else {
            host.wakeBy(doubted.deadline());
        }
    }

    private void turnAway(Refusal why) {
        link.send(Packet.of(Packet.REFUSAL, 0, Control.encode(why)));
        stage = new Refused();
    }

    private void promise(Introduction who, Packet promise) throws IOException {
        Position position = new Position(promise.read(Integer.BYTES).getInt(), promise.zxid());
        // A reconfig that was cut short may be making this observer a voter, and cannot finish without it.
        if (!who.observer() || rules.mayVote(who)) {
            who.hello().lineage().ifPresent(theirs -> epoch.lineage().heard(who.server(), theirs));
            epoch.membership().joined(who);
            broadcast.get().ifPresent(Broadcast::membersChanged);
            candidacy.promised(who, position);
        }
        epoch.heardOfFloor(who.hello());
        stage = new Promised(who, position.zxid());
    }

    private void confirm(Confirming confirming) {
        long learner = confirming.feed().server();
        epoch.lineage().stored(learner, offeredId);
        candidacy.synced(confirming.feed().learner());
        stage = new Confirmed(confirming.feed(), confirming.through(), confirming.roster());
    }

    /** Takes each step that waits for the leader alone, once it can be taken. */
    void advance(long now) {
        if (stage instanceof Introduced introduced && candidacy.offer().isPresent()) {
            offer(introduced.who());
        }
        if (stage instanceof Promised promised) {
            if (!candidacy.established()) {
                remind(promised.who(), candidacy.waiting(), now);
            } else if (rules.maySync() && epoch.feeds().admitSync(promised.who())) {
                startSync(promised.who(), promised.zxid());
            }
        }
        if (stage instanceof Queued queued
                && rules.maySync()
                && epoch.feeds().log().admit(queued.who())) {
            plan(queued.who(), queued.zxid());
        }
        if (stage instanceof Placing placing && rules.maySync()) {
            placing.sync()
                    .advance(broadcast.get(), applied())
                    .ifPresentOrElse(
                            start -> syncWitness(placing.who(), start),
                            () -> remind(placing.who(), placing.sync().waiting(), now));
        }
        if (stage instanceof CatchingUp catchingUp) {
            catchUp(catchingUp.feed(), catchingUp.through());
        }
        if (stage instanceof Confirmed confirmed) {
            broadcast.get().ifPresent(open -> goLive(confirmed, open));
        }
        if (stage instanceof Doubted doubted) {
            settleDoubt(doubted, now);
        }
        link.flush();
    }

    private void offer(Introduction who) {
        candidacy.offeredTo(who);
        Broadcast open = broadcast.get().orElse(null);
        if (open != null && rules.needsLaterEpoch(who, epochStart()) && epoch.notePromised(who.acceptedEpoch())) {
            host.info("Server " + who.server() + " has promised a later epoch, and can only join a later one still");
            open.handOver(OptionalLong.empty());
        }
        byte[] version = ByteBuffer.allocate(Integer.BYTES)
                .putInt(Packet.PROTOCOL_VERSION)
                .array();
        byte[] data =
                who.isOrca() ? Control.append(version, epoch.around().self().hello(true)) : version;
        link.send(Packet.of(Packet.LEADER_INFO, epochStart(), data));
        silentHalfTicks = 0;
        stage = new Offered(who);
    }

    private void remind(Introduction who, @Nullable String waiting, long now) {
        if (waiting != null && who.isOrca() && now >= remindAt) {
            remindAt = now + Candidacy.POLL_NANOS;
            link.send(Packet.of(Packet.WAITING, 0, waiting.getBytes(UTF_8)));
        }
    }

    private void startSync(Introduction who, long claimed) {
        // A leader that forgot a server's mode in a restart could acknowledge from memory beside one that never would.
        if (!epoch.membership().saveRoster()) {
            return;
        }
        long zxid = rules.needsSnapshot(who, claimed, link) ? Zxids.NONE : claimed;
        if (who.hello().lineage().isPresent()) {
            Optional<Lineage> offered = epoch.lineage().offer();
            if (offered.isEmpty() || refuse(who)) {
                return;
            }
            offeredId = offered.get().id();
            link.send(Packet.of(Packet.LINEAGE, 0, Control.encode(offered.get())));
            zxid = epoch.lineage().fit(who.hello().lineage().get()).sharesZxids() ? zxid : Zxids.NONE;
        }
        if (who.isWitness()) {
            remindAt = host.nanos() + Candidacy.POLL_NANOS;
            stage = new Placing(who, new WitnessSync(epoch, who, epochStart(), zxid));
        } else {
            plan(who, zxid);
        }
    }

    private void syncWitness(Introduction who, WitnessSync.Start start) {
        Feed feed = epoch.feeds().open(who, link, start.after(), this::closed);
        link.forwarding();
        host.info("Syncing witness " + who.server() + " from " + Zxids.hex(start.after()));
        link.send(start.packet());
        stage = new Preparing(feed);
        baseSent(feed);
    }

    /** @param zxid the end of its log, or -1 if it has none that this leader's can continue */
    private void plan(Introduction who, long zxid) {
        Database database = epoch.around().database();
        long head = applied();
        List<Entry> recent = database.recent();
        boolean needsLog = SyncPlan.needsLog(zxid, head, recent);
        if (needsLog && !epoch.feeds().log().admit(who)) {
            stage = new Queued(who, zxid);
            return;
        }
        Version version = database.version();
        Feed feed = epoch.feeds().open(who, link, head, this::closed);
        link.forwarding();
        stage = new Preparing(feed);
        if (needsLog) {
            epoch.feeds().log().read(store -> SyncPlan.of(zxid, head, recent, store.logForSync(zxid)), plan -> {
                send(feed, zxid, plan, version);
                feed.cursor().holdLog();
            });
        } else {
            send(feed, zxid, SyncPlan.of(zxid, head, recent, List.of()), version);
        }
    }

    private void send(Feed feed, long from, SyncPlan plan, Version version) {
        boolean snapshot = plan.type() == Packet.SNAP;
        if (stage instanceof Gone) {
            return;
        }
        if (!link.beginSync(snapshot)) {
            closed("too many observers are syncing");
            return;
        }
        host.info("Syncing server %d from %s to %s with %s"
                .formatted(
                        feed.server(),
                        Zxids.hex(from),
                        Zxids.hex(feed.cursor().zxid()),
                        snapshot ? "a snapshot" : plan.missing().size() + " transactions"));
        if (snapshot) {
            link.sendSnapshot(plan.zxid(), version, () -> baseSent(feed));
        } else {
            link.send(Packet.of(plan.type(), plan.zxid()));
            feed.cursor().prepend(plan.missing());
            baseSent(feed);
        }
    }

    private void baseSent(Feed feed) {
        if (stage instanceof Preparing) {
            if (feed.learner().isZooKeeperObserver()) {
                broadcast.get().ifPresent(open -> open.coordinator().demand(applied()));
            }

            // A fixed aim, which no load can outrun. What is proposed from here on follows in the live stream.
            // The start of an epoch is no record that a witness could be sent.
            stage = new CatchingUp(feed, Zxids.counter(applied()) == 0 ? epoch.lastInherited() : applied());
            silentHalfTicks = 0;
            host.wake();
        }
    }

    private void catchUp(Feed feed, long through) {
        if (feed.sendHistory(through)) {
            silentHalfTicks = 0;
        }
        if (!feed.cursor().hasPassed(through) || rules.mustAwaitDurability(feed)) {
            return;
        }
        link.endSync();
        Roster roster = epoch.around().self().roster();
        if (feed.learner().isOrca()) {
            link.send(Packet.of(Packet.ROSTER, 0, Control.encode(roster)));
        }
        // A learner puts it in force. One that was proposed in this epoch is not committed, and follows in the stream.
        Configurations known = epoch.configurations();
        String configuration = (broadcast.get().isPresent() ? known.current() : known.proposed()).text();
        link.send(Packet.of(Packet.NEW_LEADER, epochStart(), configuration.getBytes(UTF_8)));
        stage = new Confirming(feed, Math.max(epochStart(), feed.cursor().zxid()), roster);
    }

    private void goLive(Confirmed confirmed, Broadcast open) {
        Feed feed = confirmed.feed();
        if (feed.learner().hello().lineage().isPresent()) {
            Optional<Lineage> offered = epoch.lineage().offer();
            if (offered.isEmpty()) {
                return;
            }
            link.send(Packet.of(Packet.LINEAGE, 0, Control.encode(offered.get())));
        }
        link.send(Packet.of(Packet.UP_TO_DATE, -1));
        feed.goLive(confirmed.roster(), confirmed.through());
        open.coordinator().joined(feed.server(), confirmed.through());
        feed.learner()
                .hello()
                .reserve()
                .ifPresent(held -> open.coordinator().feeding().holds(feed.server(), held));
        silentHalfTicks = 0;
        stage = new Live(feed, new LearnerInput(epoch.around(), open, feed, link));
        host.wake();
    }

    void halfTick() {
        Settings settings = epoch.around().settings();
        halfTicks++;
        if (stage instanceof Live live) {
            if (live.feed().hasFallenBehind(settings)) {
                closed("it has fallen behind by more than syncLimit");
                return;
            }
            live.feed().send(Packet.of(Packet.PING, 0));
            epoch.feeds().call(live.feed());
        }
        if (link.snapshotBytesSent() > snapshotBytesSent) {
            snapshotBytesSent = link.snapshotBytesSent();
            silentHalfTicks = 0;
        }
        // The candidacy has deadlines of its own.
        boolean counts = broadcast.get().isPresent()
                || !(stage instanceof Promised || stage instanceof Queued || stage instanceof Confirmed);
        if (counts && ++silentHalfTicks > 2 * (stage instanceof Live ? settings.syncTicks() : settings.initTicks())) {
            closed("nothing has come from it within " + (stage instanceof Live ? "syncLimit" : "initLimit"));
        }
    }

    /** The server at the other end, if it counts as being with this leader: it is live, or has not had long to be. */
    OptionalLong supporter() {
        Settings settings = epoch.around().settings();
        boolean inTime = halfTicks <= 2 * (settings.initTicks() + settings.syncTicks());
        if (stage instanceof Live live) {
            // A reconfig that needs the vote of such an observer can be finished only by the next leader.
            boolean cannotVote = live.feed().learner().isZooKeeperObserver()
                    && epoch.configurations().changing();
            return cannotVote || live.input().hasFallenSilent() ? OptionalLong.empty() : server;
        }
        return inTime ? server : OptionalLong.empty();
    }

    @Override
    public void closed(String reason) {
        Stage last = stage;
        stage = new Gone();
        server = OptionalLong.empty();
        // A connection that is gone says nothing any more: its server may have truncated what it reported.
        if (last instanceof Fed fed) {
            epoch.feeds().remove(fed.feed());
            broadcast.get().ifPresent(open -> open.coordinator().left(fed.feed().server()));
        }
        link.close(reason);
        host.wake();
    }

    Optional<LearnerInput> input() {
        return stage instanceof Live live ? Optional.of(live.input()) : Optional.empty();
    }

    boolean isGone() {
        return stage instanceof Gone;
    }

    boolean isLive() {
        return stage instanceof Live;
    }

    private long epochStart() {
        return candidacy.offer().orElseThrow();
    }

    private long applied() {
        return broadcast.get().map(open -> open.gate().applied()).orElse(candidacy.base());
    }
}
