package dev.orca.simulator.plant;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Grant;
import dev.orca.cad.LeaseTimes;
import dev.orca.cad.Progress;
import dev.orca.cad.Question;
import dev.orca.cad.ReadGate;
import dev.orca.cad.Report;
import dev.orca.simulator.load.Twist;
import dev.orca.simulator.machine.ServerProcess;
import dev.orca.simulator.story.Bug;
import dev.orca.simulator.story.Dice;

/** Bugs that let a read go back in time. */
public final class LeaseBugs {
    private LeaseBugs() {}

    @Twist(bug = Bug.LEASE_FROM_ARRIVAL, in = "Reporter.status", call = "Grant.requestStamp")
    public static long countFromNow(Call call) throws Throwable {
        return call.argument(0, Grant.class).durationNanos() > 0
                ? ServerProcess.current().nanos()
                : call.proceed(Long.class);
    }

    @Twist(bug = Bug.GRANT_OUTLASTS_LEADER, in = "Coordinator", call = "ActiveSet.report")
    public static Grant ignoreOwnLease(Call call) throws Throwable {
        boolean leased = call.argument(5, Long.class) > call.argument(6, Long.class);
        return (leased ? call.with(5, Long.MAX_VALUE) : call).proceed(Grant.class);
    }

    @Twist(bug = Bug.LONG_GRANT_SHORT_WAIT, in = "ActiveSet", call = "LeaseTimes.withMargin")
    public static long waitForHalf(Call call) throws Throwable {
        return call.proceed(Long.class) / 2;
    }

    @Twist(bug = Bug.ANSWER_UNCONFIRMED, in = "Coordinator", call = "Questions.answer")
    public static void asIfLeased(Call call) throws Throwable {
        call.with(1, true).proceed(Object.class);
    }

    @Twist(bug = Bug.CLOSED_SOCKET_ENDS_LEASE, in = "Learner", call = "Coordinator.left")
    public static void takeLeaseBack(Call call) throws Throwable {
        Report handBack = new Report(0, 0, Progress.NONE, 0, Question.NONE, false);
        call.argument(0, Coordinator.class)
                .report(
                        call.argument(1, Long.class),
                        handBack,
                        ServerProcess.current().nanos());
        call.proceed(Object.class);
    }

    @Twist(bug = Bug.NO_CLOCK_MARGIN, in = "Replica", call = "OrcaConfig.leaseTimes")
    public static LeaseTimes noMargin(Call call) throws Throwable {
        LeaseTimes times = call.proceed(LeaseTimes.class);
        return new LeaseTimes(times.heartbeat(), times.lease(), times.lease().plusNanos(1));
    }

    @Twist(bug = Bug.NO_QUIET_PERIOD, in = "Membership", call = "QuietPeriod.leasesInUse")
    public static void forgetLeases(Call call) {}

    @Twist(bug = Bug.QUIET_FROM_OWN_ROLE, in = "Membership", call = "QuietPeriod.leftRoleAt")
    public static void ignoreFollowers(Call call) {}

    @Twist(bug = Bug.NO_HOLD, in = "Lane", call = "ReadGate.hold")
    public static long holdForNothing(Call call) {
        return 0;
    }

    @Twist(bug = Bug.IGNORE_PROPOSALS, in = "ReadGate.admit", call = "ChangedPaths.newest")
    public static long nothingProposed(Call call) {
        return 0;
    }

    @Twist(bug = Bug.SHARE_SENT_QUESTION, in = "ReadGate.admitQuestion", call = "Question.ticket")
    public static long theOneBefore(Call call) throws Throwable {
        return Math.max(0, call.proceed(Long.class) - 1);
    }

    @Twist(bug = Bug.MONOTONIC_LEASES, in = "Pipeline", call = "Host.wallMillis")
    public static long coreWithOneClock(Call call) {
        return ServerProcess.current().nanos() / Dice.MS;
    }

    @Twist(bug = Bug.MONOTONIC_LEASES, in = "Lane", call = "Time.wallMillis")
    public static long laneWithOneClock(Call call) {
        return coreWithOneClock(call);
    }

    @Twist(bug = Bug.OBSERVER_SHOWS_EARLY, in = "Following", call = "WriteRule.acknowledgesEarly")
    public static boolean takeCommitsAsDurable(Call call) {
        return false;
    }

    @Twist(bug = Bug.SYNC_AT_ONCE, in = "Lane", call = "ReadGate.admitBarrier")
    public static ReadGate.Wait noWait(Call call) {
        return ReadGate.Wait.NONE;
    }
}
