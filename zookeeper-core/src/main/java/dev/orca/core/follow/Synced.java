package dev.orca.core.follow;

import dev.orca.cad.Mode;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Packet;
import java.util.List;
import java.util.Optional;

/**
 * What a learner has agreed with its leader.
 *
 * @param leader empty for a ZooKeeper leader, and for an observer master
 * @param putAside packets that came during the sync, and are left for the live role
 */
public record Synced(Seat seat, long epochStart, Optional<Hello> leader, List<Packet> putAside) {
    /** ZooKeeper's leader grants no leases. An observer master may stand for either kind of leader. */
    public Mode mode(Mode configured) {
        return leader.isPresent() || seat.behindMaster() ? configured : Mode.STOCK;
    }
}
