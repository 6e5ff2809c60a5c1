package dev.orca.simulator.plant;

import dev.orca.simulator.load.Twist;
import dev.orca.simulator.story.Bug;
import java.util.List;
import org.apache.zookeeper.KeeperException.SessionExpiredException;
import org.apache.zookeeper.server.SessionTracker;

/** Bugs in carrying a connection through a handover. */
public final class CarryBugs {
    private CarryBugs() {}

    @Twist(bug = Bug.CARRY_BUSY_CONNECTION, in = "HeldLane", call = "Lane.hasUnanswered")
    public static boolean alwaysQuiet(Call call) {
        return false;
    }

    @Twist(bug = Bug.CARRY_MOVED_SESSION, in = "Hush", call = "SessionMoves.keep")
    public static List<?> carryAll(Call call) {
        return call.argument(1, List.class);
    }

    @Twist(bug = Bug.MOVE_AFTER_FAREWELL, in = "Broadcast", call = "SessionMoves.end")
    public static void goOnMoving(Call call) {}

    @Twist(bug = Bug.CLAIM_TAKES_SESSION, in = "ServerDatabase.keepSession", call = "*.checkGlobalSession")
    public static void takeOver(Call call) throws SessionExpiredException {
        call.argument(0, SessionTracker.class).setOwner(call.argument(1, Long.class), call.argument(2, Object.class));
    }

    @Twist(bug = Bug.CLAIM_SKIPS_EPOCH, in = "Carrying", call = "Claim.canBeJudgedIn")
    public static boolean anyEpoch(Call call) {
        return true;
    }

    @Twist(bug = Bug.CARRY_SKIPS_EVENTS, in = "HeldLane", call = "MissedChanges.fire")
    public static void fireNone(Call call) {}

    @Twist(bug = Bug.CARRY_PAST_MISSED_LIMIT, in = "Carriage", call = "MissedChanges.isComplete")
    public static boolean alwaysComplete(Call call) {
        return true;
    }

    @Twist(bug = Bug.CARRY_ONTO_NEW_TREE, in = "Carriage.arrive", call = "*.equals")
    public static boolean sameTree(Call call) {
        return true;
    }
}
