package dev.orca.server.lane;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.orca.cad.Footprint;
import dev.orca.cad.Question;
import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadRule;
import dev.orca.core.Commit;
import dev.orca.core.Proposal;
import dev.orca.core.Time;
import dev.orca.core.Version;
import dev.orca.core.lane.Lane;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lane.Submission;
import dev.orca.core.lane.Update;
import java.util.List;
import java.util.function.Consumer;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;
import org.junit.jupiter.api.Test;

/**
 * One core and two lanes, under Lincheck's model checker. It draws its interleavings from a fixed seed of its own, so
 * each run tries the same ones. It takes memory to be sequentially consistent, and so would not notice a missing
 * {@code volatile}.
 */
class BulletinTest {
    private static final int INTERLEAVINGS = 400;
    private static final long BATCHES = 2;

    @Test
    void eachLaneTakesEachBatchOnceInOrderAndBySignalsAlone() {
        check(Signals.class);
    }

    @Test
    void aCatchUpHasAllThatWasPublishedOrShownBeforeItBegan() {
        check(CatchUps.class);
    }

    @Test
    void aFullCoreIsWokenWhenTheLastLaneCatchesUp() {
        check(FullCore.class);
    }

    /** What one thread owns is a single step, so that the few interleavings are spent on the bulletin. */
    private static void check(Class<? extends Race> race) {
        new ModelCheckingOptions()
                .iterations(1)
                .invocationsPerIteration(INTERLEAVINGS)
                .threads(3)
                .actorsPerThread(1)
                .actorsBefore(0)
                .actorsAfter(0)
                .minimizeFailedScenario(false)
                .verifier(EpsilonVerifier.class)
                .addGuarantee(forClasses(Lane.class.getName(), "java.util.ArrayList", "java.util.ArrayList$Itr")
                        .allMethods()
                        .ignore())
                .addGuarantee(forClasses(Lanes.class.getName())
                        .methods("apply", "showVersion")
                        .ignore())
                .check(race);
    }

    /** Each operation gets a thread, and runs once. The first batch is out already, and no lane has taken it. */
    public abstract static class Race {
        final Core core;
        private boolean coreFinished;

        Race(long maxBehindBytes) {
            core = new Core(maxBehindBytes);
            core.publishNext();
        }

        @Operation(nonParallelGroup = "core")
        public void core() {
            onCore();
            coreFinished = true;
        }

        @Operation(nonParallelGroup = "first")
        public void firstLane() {
            onLane(core.first);
            core.first.finished = true;
        }

        @Operation(nonParallelGroup = "second")
        public void secondLane() {
            onLane(core.second);
            core.second.finished = true;
        }

        @Validate
        public void validate() {
            core.require(coreFinished && core.first.finished && core.second.finished, "an operation has thrown");
            atRest();
            if (core.failure != null) {
                throw new AssertionError(core.failure);
            }
        }

        void onCore() {
            core.publishNext();
        }

        void onLane(Loop loop) {
            loop.runSignalledTask();
        }

        void atRest() {
            core.first.runSignalledTask();
            core.second.runSignalledTask();
            core.require(core.first.shown == core.applied && core.second.shown == core.applied, "a signal was lost");
        }
    }

    public static class Signals extends Race {
        public Signals() {
            super(Long.MAX_VALUE);
        }
    }

    public static class CatchUps extends Race {
        public CatchUps() {
            super(Long.MAX_VALUE);
        }

        @Override
        void onLane(Loop loop) {
            loop.read();
        }
    }

    public static class FullCore extends Race {
        private boolean full;

        public FullCore() {
            super(0);
        }

        /** Asks again only if it has been woken meanwhile, as an engine would. */
        @Override
        void onCore() {
            full = core.lanes.isFull();
            if (full && core.woken) {
                core.woken = false;
                full = core.lanes.isFull();
            }
        }

        @Override
        void atRest() {
            core.require(!full || core.woken, "the core sleeps, and no lane is behind");
        }
    }

    private static final class Core {
        final Loop first;
        final Loop second;
        final Lanes lanes;

        /** The newest zxid that the core has published, or that a lane has shown. */
        volatile long known;

        volatile boolean woken;
        volatile String failure;
        long applied;

        Core(long maxBehindBytes) {
            Bulletin bulletin = new Bulletin(maxBehindBytes, () -> woken = true);
            first = new Loop(this, 1).follow(bulletin);
            second = new Loop(this, 2).follow(bulletin);
            lanes = new Lanes(new Loop(this, Lane.HOME).lane, bulletin, () -> new Numbered(applied));
        }

        void publishNext() {
            lanes.apply(new Numbered(++applied), null);
            lanes.publish();
            known = applied;
        }

        /** Lincheck would take an operation's exception for its result. */
        void require(boolean holds, String otherwise) {
            if (!holds) {
                failure = otherwise;
            }
        }
    }

    /** Stands in for {@link LaneRunner} and its event loop. */
    private static final class Loop implements Lane.Clients, Lane.Upstream, Time {
        final Core core;
        final Lane lane;
        final Consumer<List<Update>> follower;
        Bulletin.Reader reader;
        volatile boolean taskQueued;
        boolean finished;
        long fired;
        long shown;

        Loop(Core core, int number) {
            this.core = core;
            this.lane = new Lane(number, new ReadGate(ReadRule.LOCAL, false, 0), this, this, this);
            this.follower = lane::follow;
        }

        Loop follow(Bulletin bulletin) {
            reader = bulletin.newReader(() -> taskQueued = true);
            return this;
        }

        void runSignalledTask() {
            if (taskQueued) {
                taskQueued = false;
                reader.answerSignal(follower);
            }
        }

        void read() {
            long atLeast = core.known;
            reader.catchUp(follower);
            core.require(shown >= atLeast, "a read would be stale");
            if (shown == BATCHES) {
                core.known = shown;
            }
        }

        @Override
        public void fireWatches(long zxid, Commit commit) {
            core.require(zxid == ++fired, "a batch came twice, out of order or not at all");
        }

        @Override
        public void show(Version version) {
            shown = ((Numbered) version).zxid();
            core.require(shown == fired, "a version came apart from its events");
        }

        @Override
        public void release() {}

        @Override
        public void submit(Submission submission) {}

        @Override
        public void needs(int lane, Question question, long demand) {}

        @Override
        public long nanos() {
            return 1;
        }

        @Override
        public long wallMillis() {
            return 1;
        }
    }

    /** A transaction, its result and the tree that it leaves. */
    private static final class Numbered implements Proposal, Commit, Version {
        private final long zxid;

        Numbered(long zxid) {
            this.zxid = zxid;
        }

        @Override
        public long zxid() {
            return zxid;
        }

        @Override
        public byte[] bytes() {
            return new byte[0];
        }

        @Override
        public long session() {
            return 0;
        }

        @Override
        public int tag() {
            return 0;
        }

        @Override
        public boolean closesSession() {
            return false;
        }

        @Override
        public Footprint footprint() {
            return Footprint.EVERYTHING;
        }

        @Override
        public byte[] configuration() {
            return null;
        }

        @Override
        public Commit apply(boolean awaited) {
            return this;
        }
    }
}
