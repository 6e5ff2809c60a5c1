package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Roster;
import dev.orca.cad.WriteRule;
import dev.orca.core.Host;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The feeds that no commit and no lease waits for. There may be a thousand, so a burst visits only those with a reason,
 * and stops when it has sent a little: the voters are never far from the thread.
 *
 * <p>One whose own client waits is <em>called</em>. The others hear of commits in a <em>sweep</em> over all. Sweeps keep a
 * distance that grows with the audience, so many writes share one, and it takes a bounded share of the leader's time.
 */
final class Audience {
    private static final int BYTES_IN_A_TURN = 512 << 10;

    /** A write to a socket takes about as long as copying this much. */
    private static final int BYTES_FOR_A_WRITE = 16 << 10;

    /** An audience of up to this many is served whole, and at once. */
    private static final int UNPACED = BYTES_IN_A_TURN / BYTES_FOR_A_WRITE;

    /** Several times what a write to a socket takes. */
    private static final long DISTANCE_NANOS_EACH = 40_000;

    /** A change in any of these is worth a sweep. */
    private record News(long committed, long durable, WriteRule writes, long roster) {}

    private final Window window;
    private final Host host;
    private final Set<Feed> members = new LinkedHashSet<>();
    private final Set<Feed> called = new LinkedHashSet<>();

    /** Those that the sweep has yet to reach, or whose sockets have not taken all. */
    private final Set<Feed> behind = new LinkedHashSet<>();

    private @Nullable News swept;
    private long sweepAt;
    private boolean bulkLeft;
    private boolean mostLag;

    /** No cursor is before it. */
    private long oldest = Long.MAX_VALUE;

    Audience(Window window, Host host) {
        this.window = window;
        this.host = host;
    }

    void add(Feed feed) {
        members.add(feed);
        called.add(feed);
        oldest = Math.min(oldest, feed.cursor().zxid());
    }

    void remove(Feed feed) {
        members.remove(feed);
        called.remove(feed);
        behind.remove(feed);
        oldest = members.isEmpty() ? Long.MAX_VALUE : oldest;
    }

    boolean contains(Feed feed) {
        return members.contains(feed);
    }

    boolean isEmpty() {
        return members.isEmpty();
    }

    /** Does nothing for a feed that is no member. */
    void call(Feed feed) {
        if (members.contains(feed)) {
            called.add(feed);
        }
    }

    void pump(Coordinator coordinator, Roster roster, long leaseTime) {
        sweepIfDue(new News(coordinator.committed(), coordinator.durable(), coordinator.writes(), roster.version()));
        bulkLeft = false;
        boolean wasBehind = !behind.isEmpty();
        visit(called, coordinator, roster, leaseTime);
        visit(behind, coordinator, roster, leaseTime);
        if (wasBehind && behind.isEmpty()) {
            findOldest();
        }
    }

    private void sweepIfDue(News news) {
        if (news.equals(swept)) {
            return;
        }
        long now = host.nanos();
        if (now < sweepAt) {
            host.wakeBy(sweepAt);
            return;
        }
        swept = news;
        sweepAt = now + Math.max(0, members.size() - UNPACED) * DISTANCE_NANOS_EACH;
        behind.addAll(members);
        findOldest();
    }

    /** One that must be visited again goes to the end of its queue, so each gets its turn. */
    private void visit(Set<Feed> queue, Coordinator coordinator, Roster roster, long leaseTime) {
        long sentBytes = 0;
        int writes = 0;
        for (int left = queue.size(); left > 0 && !queue.isEmpty(); left--) {
            if (members.size() > UNPACED && sentBytes + (long) writes * BYTES_FOR_A_WRITE >= BYTES_IN_A_TURN) {
                bulkLeft |= sentBytes > BYTES_IN_A_TURN / 2;
                // A timer, unlike a wake, lets the host look at its sockets first.
                host.wakeBy(host.nanos());
                return;
            }
            Feed feed = queue.iterator().next();
            called.remove(feed);
            behind.remove(feed);
            long bytes = feed.pump(coordinator, roster, leaseTime);
            sentBytes += bytes;
            writes += bytes > 0 ? 1 : 0;
            if (feed.isBehind()) {
                behind.add(feed);
            } else if (coordinator.owesAnswer(feed.server())) {
                called.add(feed);
            }
        }
    }

    private void findOldest() {
        oldest = Long.MAX_VALUE;
        long middle = window.middle();
        int lagging = 0;
        for (Feed feed : members) {
            oldest = Math.min(oldest, feed.cursor().zxid());
            lagging += feed.cursor().zxid() < middle ? 1 : 0;
        }
        mostLag = lagging > members.size() / 2;
    }

    /**
     * Whether most lack half of the window, while the last turn went into copying and ended before the sockets were full.
     * Another burst then follows. A few slow observers never make this true.
     */
    boolean outrunsTheThread() {
        return mostLag && bulkLeft && !members.isEmpty();
    }

    /** The window may drop all through this. */
    long oldest() {
        return oldest;
    }
}
