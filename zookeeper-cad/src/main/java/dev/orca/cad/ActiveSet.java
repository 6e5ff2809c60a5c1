package dev.orca.cad;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The followers that may hold a lease, and so must receive a change before anyone reveals it.
 *
 * <p>A member leaves only when its lease has surely run out or was handed back. A closed socket proves nothing: the
 * process behind it may not have noticed, and may go on answering reads.
 */
public final class ActiveSet {
    private final LeaseTimes times;
    private final long leaseNanos;
    private final long removalNanos;
    private final List<Member> members = new ArrayList<>();

    public ActiveSet(LeaseTimes times) {
        this.times = times;
        this.leaseNanos = times.lease().toNanos();
        this.removalNanos = times.removal().toNanos();
    }

    /**
     * Takes a voter's report, and returns the lease that it has earned.
     *
     * @param durable the durable index: all up to it may have been revealed
     * @param neededNanos how long a grant the voter needs to reach its next one
     * @param leaderLeaseEnd no grant outlasts this
     */
    public Grant report(long server, Report report, long durable, long neededNanos, long leaderLeaseEnd, long now) {
        if (!report.wantsLease()) {
            members.removeIf(member -> member.server == server);
            return Grant.NONE;
        }
        Member member = find(server);
        // The stream is in order, so the age of the echo is how far behind the follower runs.
        boolean keepsUp = report.echo() > 0 && now - report.echo() <= leaseNanos / 2;
        long offered = Math.min(neededNanos, leaseNanos);
        if (member == null) {
            if (!keepsUp) {
                return Grant.NONE;
            }
            // It counts first, or under steady load the index would always be a step ahead of it.
            member = new Member(server, now + times.withMargin(offered));
            members.add(member);
        }
        member.received = report.progress().received();
        long duration = Math.min(offered, leaderLeaseEnd - now);
        if (!keepsUp || member.received < durable || duration <= 0) {
            return Grant.NONE;
        }
        // This grant may never arrive, and leave the member with an earlier one that ends later.
        member.removeAt = Math.max(member.removeAt, now + times.withMargin(duration));
        return new Grant(report.stamp(), duration);
    }

    /** Removes the members whose leases have surely run out. */
    public void expire(long now) {
        for (int i = members.size() - 1; i >= 0; i--) {
            Member member = members.get(i);
            // A grant made between a slip of the clock and its postponement has counted that slip twice.
            member.removeAt = Math.min(member.removeAt, now + removalNanos);
            if (now >= member.removeAt) {
                members.remove(i);
            }
        }
    }

    /** Waits this much longer for every member. */
    void postpone(long nanos) {
        members.forEach(member -> member.removeAt += nanos);
    }

    /** The highest zxid that every member has received. */
    public long receivedByAll() {
        long lowest = Long.MAX_VALUE;
        for (Member member : members) {
            lowest = Math.min(lowest, member.received);
        }
        return lowest;
    }

    public boolean contains(long server) {
        return find(server) != null;
    }

    /** The number of members, the leader included. */
    public int size() {
        return members.size() + 1;
    }

    private @Nullable Member find(long server) {
        for (Member member : members) {
            if (member.server == server) {
                return member;
            }
        }
        return null;
    }

    private static final class Member {
        final long server;
        long received;
        long removeAt;

        Member(long server, long removeAt) {
            this.server = server;
            this.removeAt = removeAt;
        }
    }
}
