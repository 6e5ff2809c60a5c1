package dev.orca.simulator.plant;

import dev.orca.simulator.load.Twist;
import dev.orca.simulator.story.Bug;
import java.util.List;

/** Bugs that break what a session relies on. */
public final class SessionBugs {
    private SessionBugs() {}

    @Twist(bug = Bug.RESUME_AT_ONCE, in = "Resumptions", call = "ReadGate.ready")
    public static boolean noBarrier(Call call) {
        return true;
    }

    /** As xids do, tags start alike on every server, and nothing else tells two writes apart. */
    @Twist(bug = Bug.REPLY_BY_XID, in = "Forwarder", call = "Host.random")
    public static long countFromZero(Call call) {
        return 0;
    }

    @Twist(bug = Bug.REPLY_BY_XID, in = "Forwarder.claim", call = "*.session")
    public static long anySession(Call call) {
        return 0;
    }

    @Twist(bug = Bug.CONGESTION_HIDES_PINGS, in = "Connection", call = "Transport.touchSession")
    public static void skipRenewal(Call call) {}

    @Twist(bug = Bug.SESSION_OUTLIVES_LOSS, in = "Resumptions", call = "LostRanges.discards")
    public static boolean nothingLost(Call call) {
        return false;
    }

    @Twist(bug = Bug.LANE_SKIPS_EVENTS, in = "LaneRunner", call = "TreeCommit.changes")
    public static List<?> noChanges(Call call) {
        return List.of();
    }

    @Twist(bug = Bug.SESSIONS_OUTLIVE_CONSENT, in = "Broadcast", call = "Database.expireAllSessions")
    public static List<?> expireNone(Call call) {
        return List.of();
    }
}
