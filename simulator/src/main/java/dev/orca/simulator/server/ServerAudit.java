package dev.orca.simulator.server;

import dev.orca.cad.Lineage;
import dev.orca.cad.Reserve;
import dev.orca.core.Proposal;
import dev.orca.core.StepDown;
import dev.orca.core.Zxids;
import dev.orca.core.role.Pipeline;
import dev.orca.saucr.Standing;
import dev.orca.server.engine.Engine;
import dev.orca.server.recovery.Recovery;
import dev.orca.server.storage.Storage;
import dev.orca.server.txn.Transaction;
import dev.orca.simulator.check.Entry;
import dev.orca.simulator.check.Oracle;
import dev.orca.simulator.check.Reign;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Cue;
import dev.orca.simulator.story.Invariant;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Mark;
import dev.orca.tree.DamagedTreeException;
import dev.orca.tree.Tree;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks one process from the inside: its lease, its indexes, its tree, its memory and what it keeps. */
public final class ServerAudit {
    private record ReserveReport(long at, long usedBytes) {}

    /** What a burst, a socket's worth of input and the largest request can add to a limit. */
    private static final int SLACK_BYTES = 6 << 10;

    private final RunningServer server;
    private final Machine machine;
    private final Scene scene;
    private final Oracle oracle;
    private final Map<Duty, Reign> reignsLed = new HashMap<>();
    private final int failuresBefore;

    private @Nullable Reign reign;
    private @Nullable Pipeline pipeline;
    private @Nullable Engine engine;
    private long applied;
    private long reserveAtSync;
    private final ArrayDeque<ReserveReport> reserveReports = new ArrayDeque<>();

    /** What the witness reported a round trip ago. */
    private long reserveActedOn;

    private long durableOnFile;
    private int diskChanges;
    private boolean marked;

    ServerAudit(RunningServer server, Machine machine) {
        this.server = server;
        this.machine = machine;
        this.scene = machine.ensemble().scene();
        this.oracle = machine.ensemble().oracle();
        this.failuresBefore = machine.volume().failures();
    }

    /** Empty until it has established an epoch, or synced. */
    public Optional<Reign> reign() {
        return Optional.ofNullable(reign);
    }

    Optional<Reign> reignOf(Duty leadership) {
        return Optional.ofNullable(reignsLed.get(leadership));
    }

    /** Empty unless the core runs a role that has synced. */
    public Optional<Pipeline> pipeline() {
        return engine == null || engine.stopped() ? Optional.empty() : Optional.ofNullable(pipeline);
    }

    public void opened(Pipeline made, Engine owner) {
        pipeline = made;
        engine = owner;
        applied = 0;
        machine.becameIntact();
    }

    /** A witness has synced. */
    public void witnesses(Engine owner, Reserve held) {
        reserveAtSync = held.usedBytes();
        engine = owner;
        machine.becameIntact();
    }

    /** Whether the core runs a role that has synced, with a tree or without. */
    public boolean hasRole() {
        return engine != null && !engine.stopped();
    }

    /** A witness reports this. */
    public void checkReserve(Reserve held) {
        long roundTripNanos = 2000L * scene.setup().number(Knob.LINK_MICROS);
        while (!reserveReports.isEmpty() && reserveReports.element().at() <= scene.now() - roundTripNanos) {
            reserveActedOn = reserveReports.remove().usedBytes();
        }
        long before = reserveReports.isEmpty()
                ? reserveActedOn
                : reserveReports.getLast().usedBytes();
        reserveReports.add(new ReserveReport(scene.now(), held.usedBytes()));
        // It may grow until the leader has heard. A backlog and a socket's worth can be on the way even then,
        // and a sync brings all above a floor that may have lagged.
        checkMemory(
                "the reserve",
                held.usedBytes() > before ? Math.min(reserveActedOn, held.usedBytes()) : 0,
                Math.max(held.limitBytes(), reserveAtSync)
                        + server.config().maxBacklogBytes()
                        + scene.setup().number(Knob.SOCKET_BYTES));
    }

    public void established(long epoch, Lineage lineage) {
        if (server.ensemble().processes().stream()
                .anyMatch(other -> !other.equals(server) && other.leads() && other.serves())) {
            scene.mark(Mark.TWO_LEADERS_AT_ONCE);
        }
        if (server.peer().replica().recovery().standing() == Standing.RECOVERING) {
            scene.mark(Mark.RECOVERING_SERVER_LED);
        }
        boolean withLoss = lineage.openings().get(lineage.openings().size() - 1).withLoss();
        scene.say(machine + " establishes epoch " + epoch + (withLoss ? ", with a loss" : ""));
        reign = oracle.established(
                machine.id(), epoch, server.config().mode(), storage().tree().version(), withLoss);
        reignsLed.put(Objects.requireNonNull(server.duty()), reign);
        scene.cue(Cue.EPOCH, machine.id());
    }

    void synced(Reign leaders, Machine leader) {
        reign = leaders;
        checkTree();
        Entry known = machine.knownDurable()
                .through(storageKnows(machine.knownDurable().zxid()));
        boolean judges = !machine.isZooKeeper() && !leader.isZooKeeper() && !machine.isHarmed() && !oracle.consented();
        if (judges
                && !leaders.head().contains(known)
                && !(oracle.amnesia() && hasGap(storage().lineage().get()))) {
            scene.violated(
                    Invariant.NO_HISTORY_DESTROYED,
                    machine + " has given up " + known + " for the history of " + leader);
        }
    }

    /** A power cut can keep an epoch out of a lineage. Nothing then shows what it skipped, and the files are only set aside. */
    private static boolean hasGap(Lineage lineage) {
        List<Long> epochs =
                lineage.openings().stream().map(Lineage.Opening::epoch).toList();
        return lineage.openings().stream()
                .anyMatch(opening -> opening.base() > 0 && !epochs.contains(Zxids.epoch(opening.base())));
    }

    /** A power cut may take the newest of what a server knew to be durable. */
    private long storageKnows(long known) {
        return Math.min(known, durableOnFile);
    }

    public void checkTree() {
        if (reign != null
                && !machine.isWitness()
                && storage().tree().live().damage().isEmpty()) {
            Tree tree = storage().tree().version();
            reign.at(tree.zxid())
                    .model()
                    .differenceTo(tree)
                    .ifPresent(difference -> scene.violated(
                            Invariant.EQUAL_TREES,
                            "on " + machine + " at " + Zxids.hex(tree.zxid()) + ", " + difference));
        }
    }

    /** The core is about to log a proposal: its own, or its leader's. */
    public void logging(Proposal proposal) {
        if (server.leads()) {
            server.ensemble().history().proposed(Objects.requireNonNull(reign), ((Transaction) proposal).request());
            scene.cue(proposal.configuration() == null ? Cue.PROPOSAL : Cue.RECONFIG, machine.id());
        }
        long socketBytes = server.leads() ? 0 : scene.setup().number(Knob.SOCKET_BYTES);
        long limit = server.config().maxBacklogBytes() + socketBytes;
        if (!server.leads() || scene.setup().number(Knob.VOTERS) == 1) {
            checkMemory("the log that is not on disk", storage().log().unforcedBytes(), limit);
        }
        checkMemory("the log in the heap", storage().log().queuedBytes(), RunningServer.HEAP_BYTES / 8 + socketBytes);
    }

    void checkMemory(String what, long bytes, long limit) {
        if (bytes > limit + SLACK_BYTES) {
            scene.violated(Invariant.BOUNDED_MEMORY, "on %s, %s takes %d bytes".formatted(machine, what, bytes));
        }
    }

    /** A round of the election has begun. */
    void looking() {
        Storage storage = storage();
        Recovery recovery = server.peer().replica().recovery();
        if (storage.database().getDataTreeLastProcessedZxid() < storage.log().lastZxid()) {
            scene.violated(Invariant.INDEXES_IN_ORDER, machine + " votes with less than its log holds");
        }
        if (storage.refusals().fenced()) {
            scene.mark(Mark.HISTORY_REFUSED);
            if (machine.isZooKeeper() && (!oracle.sound() || oracle.consented())) {
                // The real one refuses no history.
                oracle.forgetPromises();
            } else if (!oracle.amnesia() && !oracle.consented()) {
                scene.violated(
                        Invariant.SOUND_DISK_IS_WHOLE,
                        machine + " refuses its leader: "
                                + storage.refusals().reason().orElse(""));
            }
        }
        if (storage.fenced().isEmpty()
                && recovery.standing() == Standing.RECOVERING
                && !machine.mayBeRecovering()
                && machine.volume().failures() == 0) {
            scene.violated(Invariant.KILL_LEAVES_INTACT, machine + " is recovering, but never lost power");
        } else if (recovery.startedWithMarkerSet()
                && recovery.standing() == Standing.INTACT
                && !machine.mayBeRecovering()) {
            scene.mark(Mark.INTACT_AFTER_KILL);
        }
    }

    /** Its files have been loaded. */
    void loaded() {
        storage().fenced().ifPresent(damage -> {
            scene.mark(Mark.SERVER_FENCED);
            scene.cue(Cue.FENCE, machine.id());
            if (!machine.isHarmed()) {
                scene.violated(Invariant.SOUND_DISK_IS_WHOLE, machine + " is fenced: " + damage);
            }
        });
    }

    void roleEnded() {
        if (server.peer().replica().readCounts().held().sum() > 0) {
            scene.mark(Mark.READ_HELD);
        }
        reign = null;
        pipeline = null;
        engine = null;
    }

    void afterEvent() {
        Storage storage = storage();
        long durable = storage.lineage().get().durable();
        if (durable != durableOnFile) {
            durableOnFile = durable;
            if (reign != null) {
                machine.knowsDurable(reign.at(durable));
            }
        }
        if (diskChanges != machine.volume().changes()) {
            diskChanges = machine.volume().changes();
            oracle.checkCopies();
            if (storage.repairs() > 0 && machine.isHarmed()) {
                scene.mark(Mark.DAMAGE_REPAIRED);
            }
        }
        if (pipeline != null && engine != null && !engine.stopped()) {
            checkIndexes(pipeline);
            checkLease();
        }
    }

    private void checkIndexes(Pipeline core) {
        long now = core.gate().applied();
        if (now < applied
                || now > core.journal().appended()
                || core.gate().durable() > core.journal().appended()) {
            scene.violated(
                    Invariant.INDEXES_IN_ORDER,
                    "%s has applied %x after %x, with %x durable and its log at %x"
                            .formatted(
                                    machine,
                                    now,
                                    applied,
                                    core.gate().durable(),
                                    core.journal().appended()));
        }
        applied = now;
        if (marked != core.journal().marked()) {
            marked = !marked;
            scene.cue(Cue.MARKER, machine.id());
        }
    }

    /** Call it as this process. */
    void checkLease() {
        if (pipeline == null
                || reign == null
                || engine == null
                || engine.stopped()
                || pipeline.gate().leaseEnd() == 0) {
            return;
        }
        Entry known = reign.at(
                server.leads() ? pipeline.gate().applied() : pipeline.journal().appended());
        if (!known.contains(oracle.revealed())
                && !machine.clock().suspended()
                && pipeline.gate().leased(leaseTime(pipeline))) {
            scene.violated(
                    Invariant.LEASE_HOLDER_IS_CURRENT,
                    "%s holds a lease at %s, though %s was revealed".formatted(machine, known, oracle.revealed()));
        }
    }

    private long leaseTime(Pipeline core) {
        long[] time = new long[1];
        server.run(() -> time[0] = core.leaseTime());
        return time[0];
    }

    /** Only a failed disk, a damaged tree and a connection's end are errors that the server should ever meet. */
    void thrown(Throwable error) {
        if (machine.volume().failures() > failuresBefore) {
            return;
        }
        Throwable cause = error;
        while (cause.getCause() != null && !(cause instanceof DamagedTreeException)) {
            cause = cause.getCause();
        }
        boolean spoilt = cause instanceof DamagedTreeException && server.isSpoilt();
        if (!spoilt && !(cause instanceof StepDown)) {
            List<String> where = Stream.of(cause.getStackTrace())
                    .limit(6)
                    .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                    .toList();
            scene.violated(
                    Invariant.NO_EXCEPTION,
                    machine + " meets " + error + (cause.equals(error) ? "" : ", from " + cause) + " at " + where);
        }
    }

    private Storage storage() {
        return server.peer().replica().storage();
    }
}
