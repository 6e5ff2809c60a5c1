package dev.orca.core.lane;

import dev.orca.cad.Footprint;
import dev.orca.cad.Mode;
import dev.orca.core.Commit;
import dev.orca.core.Version;
import org.jspecify.annotations.Nullable;

/** What the core tells the lanes, in order. */
public sealed interface Update {
    /** Published before the server reports the proposal, so that no read misses what another server has revealed. */
    record Received(long zxid, Footprint touched) implements Update {}

    /** The tree with all that was applied so far. Reads run only right after one of these. */
    record Shown(Version version) implements Update {}

    /** This write is applied next. */
    record Overtaking(Submission own) implements Update {}

    record Applied(long zxid, Commit commit, @Nullable Submission own, boolean onceDurable) implements Update {}

    record Dropped(Submission own) implements Update {}

    record Durable(long zxid) implements Update {}

    /** The lease ends by whichever clock says so first. */
    record Lease(long endNanos, long endWallMillis) implements Update {}

    record Answered(int lane, long ticket) implements Update {}

    record InForce(Mode mode) implements Update {}

    /** Something to do on a lane once it has all before. */
    record Task(int lane, Runnable work) implements Update {}
}
