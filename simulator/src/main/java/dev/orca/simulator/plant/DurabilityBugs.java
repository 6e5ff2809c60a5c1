package dev.orca.simulator.plant;

import dev.orca.cad.Quorum;
import dev.orca.cad.WriteRule;
import dev.orca.core.follow.LearnerStore;
import dev.orca.server.txn.TreeVersion;
import dev.orca.simulator.load.Twist;
import dev.orca.simulator.story.Bug;
import dev.orca.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Bugs that lose what was written. */
public final class DurabilityBugs {
    private DurabilityBugs() {}

    @Twist(bug = Bug.MAJORITY_IS_FAST, in = "FastQuorum", call = "Sizes.fastQuorum")
    public static int oneCopyFewer(Call call) throws Throwable {
        return call.proceed(Integer.class) - 1;
    }

    @Twist(bug = Bug.ONE_INTACT_FEWER, in = "EpochRule", call = "Sizes.intactNeeded")
    public static int oneIntactFewer(Call call) throws Throwable {
        return call.proceed(Integer.class) - 1;
    }

    @Twist(bug = Bug.NO_INTACT_IN_RECONFIG, in = "EpochRule", call = "Quorum.configurations")
    public static List<?> noneDuringAReconfig(Call call) throws Throwable {
        List<?> configurations = call.proceed(List.class);
        return configurations.size() > 1 ? List.of() : configurations;
    }

    @Twist(bug = Bug.NO_MARKER, in = "Recovery.setMarker", call = "MarkerFile.write")
    public static void skipMarker(Call call) {}

    @Twist(bug = Bug.VOUCH_BEFORE_MARKER, in = "Journal", call = "Log.isWritingMarker")
    public static boolean takeAsWritten(Call call) {
        return false;
    }

    @Twist(bug = Bug.NO_FORCE_AT_START, in = "Loader.forceUnlessPurged", call = "SteadyFile.force")
    public static void skipForce(Call call) {}

    /** Cutting the padding off would force the log too. */
    @Twist(bug = Bug.NO_FORCE_AT_START, in = "FolderChange.cutNow", call = "SteadyFile.force")
    public static void skipForceOfCut(Call call) {}

    @Twist(bug = Bug.INTACT_BEFORE_SYNC, in = "Joining.promise", call = "LearnerStore.heard")
    public static void catchUpAtThePromise(Call call) throws Throwable {
        call.argument(0, LearnerStore.class).caughtUp();
        call.proceed(Object.class);
    }

    @Twist(bug = Bug.OUTRANKED_LEADS, in = "EpochRule.verdict", call = "EpochRule$Position.compareTo")
    public static int neverAhead(Call call) {
        return 0;
    }

    @Twist(bug = Bug.KEEP_OLD_ACKS, in = "Coordinator.left", call = "Map.remove")
    public static @Nullable Object keepView(Call call) {
        return null;
    }

    @Twist(bug = Bug.KEEP_OLD_ACKS, in = "Coordinator.joined", call = "Map.put")
    public static @Nullable Object reuseView(Call call) throws Throwable {
        return call.argument(0, Map.class).containsKey(call.argument(1, Long.class))
                ? null
                : call.proceed(Object.class);
    }

    @Twist(bug = Bug.OLD_VOTERS_DECIDE, in = "Coordinator.reconfigProposed", call = "Quorum.and")
    public static Quorum onlyTheOld(Call call) {
        return call.argument(0, Quorum.class);
    }

    @Twist(bug = Bug.OLD_VOTERS_DECIDE, in = "Coordinator.advanceIndexes", call = "Feeding.onDataDisks")
    public static long whateverTheNewHave(Call call) {
        return Long.MAX_VALUE;
    }

    @Twist(bug = Bug.IGNORE_ROSTER, in = "Membership", call = "Roster.writesInForce")
    public static WriteRule asConfigured(Call call) {
        return call.argument(1, WriteRule.class);
    }

    @Twist(bug = Bug.NO_OPENING_PROPOSAL, in = "Broadcast", call = "Proposer.openEpoch")
    public static void skipOpening(Call call) {}

    @Twist(bug = Bug.SILENT_FLUSH, in = "OrcaUplink", call = "Journal.eager")
    public static boolean nobodyWaits(Call call) {
        return false;
    }

    /** The znodes of a later version go out under the zxid of an earlier one. */
    @Twist(bug = Bug.FUZZY_SNAPSHOT, in = "OrcaLearnerHandler", call = "TreeVersion.tree")
    public static Tree asItIsNow(Call call) {
        return call.argument(0, TreeVersion.class).owner().read(now -> now);
    }

    /** The replay creates a znode that the snapshot has already, and leaves its parent's list wrong. */
    @Twist(bug = Bug.FUZZY_SNAPSHOT, in = "Rules.create", call = "Rules.remove")
    public static void createOverIt(Call call) {}

    @Twist(bug = Bug.STALE_ACL_TABLE, in = "SnapshotWriter", call = "AclTable.byId")
    public static Map<?, ?> withoutTheNewest(Call call) throws Throwable {
        Map<?, ?> acls = call.proceed(Map.class);
        NavigableMap<?, ?> older = new TreeMap<>(acls);
        if (older.size() > 2) {
            older.pollLastEntry();
        }
        return older;
    }

    @Twist(bug = Bug.EMPTIED_SERVERS_VOTE, in = "ElectionRules", call = "EmptyStart.mayVote")
    public static boolean alwaysVote(Call call) {
        return true;
    }

    @Twist(bug = Bug.FOLLOW_ANY_HISTORY, in = "", call = "Lineage$Fit.refuses")
    public static boolean neverRefuse(Call call) {
        return false;
    }

    @Twist(bug = Bug.FOLLOW_ANY_HISTORY, in = "LineageCheck.beforeSync", call = "Lineage.durable")
    public static long nothingDurable(Call call) {
        return 0;
    }

    @Twist(bug = Bug.BARE_FOLDER_IS_INTACT, in = "Adoption", call = "LogScan.orcaWroteLast")
    public static boolean takeForZooKeepers(Call call) {
        return false;
    }

    @Twist(bug = Bug.LEND_TO_STRANGERS, in = "Healer.receive", call = "Set.contains")
    public static boolean anyoneIsAMember(Call call) {
        return true;
    }

    @Twist(bug = Bug.FORGET_PROMISE, in = "Joining", call = "LearnerStore.storePromise")
    public static void skipPromise(Call call) {}

    @Twist(bug = Bug.NO_RUN_NOTE, in = "Recovery", call = "RunNote.begin")
    public static void skipNote(Call call) {}

    @Twist(bug = Bug.NO_FOLDER_FSYNC, in = "LogFiles", call = "SteadyFile.force")
    public static void skipFolder(Call call) {}

    @Twist(bug = Bug.UNBOUNDED_BACKLOG, in = "Feed", call = "Link.hasRoom")
    public static boolean alwaysRoom(Call call) {
        return true;
    }
}
