package dev.orca.core.schedule;

import dev.orca.cad.EnsembleId;
import dev.orca.cad.Lineage;
import dev.orca.cad.Mode;
import dev.orca.cad.Quorum;
import dev.orca.cad.Roster;
import dev.orca.core.Configuration;
import dev.orca.core.Configurations;
import dev.orca.core.Connections;
import dev.orca.core.Entry;
import dev.orca.core.Proposal;
import dev.orca.core.Self;
import dev.orca.core.Settings;
import dev.orca.core.follow.LearnerStore;
import dev.orca.core.lead.LeaderStore;
import dev.orca.core.lead.Mandate;
import dev.orca.core.lead.Past;
import dev.orca.core.wire.Farewell;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Refusal;
import dev.orca.saucr.Standing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** What one server has on disk and keeps between its roles. Nothing here is ever lost. */
final class Files implements LeaderStore, LearnerStore, Self {
    private static final Configuration MAJORITY =
            new Configuration(0, Quorum.majority(World.VOTERS), Set.of(), true, "");
    private static final Configurations CONFIGURATIONS = new Configurations(MAJORITY, MAJORITY);

    final Counters counters = new Counters();
    final List<Entry> log = new ArrayList<>();

    /** What the leader's connection has brought. */
    Counters.Values arrivedSnapshot;

    LongFunction<Serving> serving;
    Optional<Farewell> farewell = Optional.empty();
    int readsFromLog;
    int snapshotsTaken;

    private final Settings settings;
    private Counters.Values snapshot = counters.version();
    private Roster roster = Roster.EMPTY;
    private Lineage lineage = Lineage.NONE;
    private long acceptedEpoch;
    private long currentEpoch;

    Files(Settings settings) {
        this.settings = settings;
    }

    /** As between two roles: the tree takes all that was logged. */
    void reload() {
        counters.load(snapshot);
        log.forEach(entry -> counters.parseProposal(entry.bytes()).apply(false));
    }

    void purge() {
        snapshot = counters.version();
        log.removeIf(entry -> entry.zxid() < snapshot.zxid());
    }

    Past past(long now, Mandate mandate) {
        long removal = settings.leaseTimes().removal().toNanos();
        return new Past(
                acceptedEpoch,
                currentEpoch,
                log.isEmpty()
                        ? snapshot.zxid()
                        : Math.max(snapshot.zxid(), log.get(log.size() - 1).zxid()),
                CONFIGURATIONS,
                removal,
                now,
                Long.MIN_VALUE / 2,
                farewell,
                mandate);
    }

    @Override
    public Hello hello(boolean leads) {
        long removal = settings.leaseTimes().removal().toNanos();
        return new Hello(
                settings.mode(),
                standing(),
                false,
                false,
                removal,
                roster,
                Optional.of(lineage),
                0,
                true,
                Optional.empty(),
                OptionalLong.empty(),
                Optional.empty());
    }

    @Override
    public long floor() {
        return 0;
    }

    @Override
    public void raiseFloor(long zxid) {}

    @Override
    public void borrowFrom(long witness) {
        throw new AssertionError("no server here is a witness");
    }

    @Override
    public long lastLoggedThrough(long zxid) {
        throw new AssertionError("no server here is a witness");
    }

    @Override
    public Configurations configurations() {
        return CONFIGURATIONS;
    }

    @Override
    public Configurations promise(long epoch) {
        acceptedEpoch = epoch;
        return CONFIGURATIONS;
    }

    @Override
    public void storePromise(long epoch) {
        acceptedEpoch = epoch;
    }

    @Override
    public void establish(long epoch, Lineage opened) {
        lineage = opened;
        currentEpoch = epoch;
    }

    @Override
    public Serving serve(long start, long nextLeader) {
        return serving.apply(start);
    }

    @Override
    public List<Entry> logForSync(long zxid) {
        return List.copyOf(log);
    }

    @Override
    public List<Entry> logAfter(long zxid, int aboutBytes) {
        readsFromLog++;
        return log.stream().filter(entry -> entry.zxid() > zxid).limit(50).toList();
    }

    @Override
    public long lastLoggedZxid() {
        return counters.lastZxid();
    }

    @Override
    public long keepHistory() {
        return counters.lastZxid();
    }

    @Override
    public OptionalLong truncate(long zxid) {
        log.removeIf(entry -> entry.zxid() > zxid);
        reload();
        return OptionalLong.of(counters.lastZxid());
    }

    @Override
    public long receiveSnapshot(long zxid) {
        snapshotsTaken++;
        counters.load(arrivedSnapshot);
        return zxid;
    }

    @Override
    public Proposal parse(byte[] transaction) {
        return counters.parseProposal(transaction);
    }

    @Override
    public void replay(Proposal committed, boolean overSnapshot) {
        log.add(committed);
        committed.apply(false);
    }

    @Override
    public void storeHistory(long epoch, Optional<Lineage.Fit> replacing) {
        if (replacing.isPresent()) {
            snapshot = counters.version();
            log.clear();
        }
        currentEpoch = epoch;
    }

    @Override
    public void joinLineage(Lineage leader, boolean leaderIsSound) {
        lineage = leader;
    }

    @Override
    public long joinedEpoch() {
        return lineage.epoch();
    }

    @Override
    public long acceptedEpoch() {
        return acceptedEpoch;
    }

    @Override
    public long currentEpoch() {
        return currentEpoch;
    }

    @Override
    public Standing standing() {
        return Standing.INTACT;
    }

    @Override
    public Roster roster() {
        return roster;
    }

    @Override
    public void useRoster(Roster next) {
        roster = next;
    }

    @Override
    public Roster saveRoster() {
        return roster;
    }

    @Override
    public Lineage lineage() {
        return lineage;
    }

    @Override
    public void nameEnsemble(EnsembleId id) {
        lineage = id.exists() ? lineage.withId(id) : lineage;
    }

    @Override
    public void farewell(Farewell heard) {
        farewell = Optional.of(heard);
    }

    @Override
    public Connections connections() {
        return new Connections() {
            @Override
            public void hold(Consumer<List<Long>> onQuiet) {
                onQuiet.accept(List.of());
            }

            @Override
            public void carry(List<Long> sessions, long epoch) {}
        };
    }

    @Override
    public boolean acceptsLoss() {
        return false;
    }

    @Override
    public Optional<String> lastRefusal() {
        return Optional.empty();
    }

    @Override
    public Optional<String> refusalOnRecord() {
        return Optional.empty();
    }

    @Override
    public void refuse(long leader, Refusal refusal) {
        throw new AssertionError(refusal.reason());
    }

    @Override
    public Configuration proposeConfiguration(byte[] text) {
        throw new AssertionError("the voters never change here");
    }

    @Override
    public boolean activateConfiguration(byte[] text, long nextLeader, long zxid) {
        throw new AssertionError("the voters never change here");
    }

    @Override
    public boolean confirmConfiguration(byte[] text) {
        return false;
    }

    @Override
    public void saveLineage() {}

    @Override
    public void heard(Hello leader) {}

    @Override
    public void wantSnapshot(boolean wanted) {}

    @Override
    public void caughtUp() {}

    @Override
    public void durableThrough(long zxid) {}

    @Override
    public void showWaiting(String reason) {}

    @Override
    public void showMode(Mode inForce) {}
}
