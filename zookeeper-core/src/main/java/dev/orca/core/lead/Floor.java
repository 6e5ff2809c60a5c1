package dev.orca.core.lead;

import dev.orca.core.Self;
import dev.orca.saucr.EpochRule.Position;

/**
 * The highest zxid that a quorum of data voters is known to have on disk. A witness holds only what follows it.
 *
 * <p>A new leader inherits it, and raises it only on the word of such a quorum. Its own log says nothing: the witness may
 * hold the only other copy.
 *
 * <p>A floor is a zxid of the epoch whose leader found it, if only that epoch's start. So a server has it exactly if its
 * {@link Position#reach reach} gets that far.
 */
final class Floor {
    private final Self self;
    private final long ownReach;
    private long zxid;

    Floor(Self self, Position own) {
        this.self = self;
        this.ownReach = own.reach();
        heard(self.floor());
    }

    /** From a server whose zxids name this history's transactions. */
    void heard(long floor) {
        if (floor <= ownReach && !self.lineage().gaveUp(floor)) {
            raise(floor);
        }
    }

    void raise(long found) {
        zxid = Math.max(zxid, found);
    }

    long zxid() {
        return zxid;
    }
}
