package dev.orca.core.lead;

import dev.orca.core.Entry;
import dev.orca.core.Invariant;
import dev.orca.core.Proposal;
import dev.orca.core.wire.Packet;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The epoch's newest proposals, encoded once for all learners. */
final class Window {
    static final int OVERHEAD_BYTES = 64;

    /** A transaction on its way to learners. */
    static final class Slot {
        final long zxid;
        final byte[] bytes;
        final boolean reconfig;

        private final Packet proposal;

        /** Who leads after this reconfig. Set when it commits. */
        long nextLeader;

        Slot(Entry entry, boolean reconfig) {
            this.zxid = entry.zxid();
            this.bytes = entry.bytes();
            this.reconfig = reconfig;
            this.proposal = Packet.of(Packet.PROPOSAL, zxid, bytes);
        }

        Packet proposal() {
            return proposal;
        }

        Packet commit() {
            return reconfig
                    ? Packet.ofLong(Packet.COMMIT_AND_ACTIVATE, zxid, nextLeader)
                    : Packet.of(Packet.COMMIT, zxid);
        }

        /** Both at once, for a ZooKeeper observer. */
        Packet inform() {
            if (!reconfig) {
                return Packet.of(Packet.INFORM, zxid, bytes);
            }
            ByteBuffer data = ByteBuffer.allocate(Long.BYTES + bytes.length);
            return Packet.of(
                    Packet.INFORM_AND_ACTIVATE,
                    zxid,
                    data.putLong(nextLeader).put(bytes).array());
        }
    }

    private @Nullable Slot[] ring = new Slot[64];
    private int head;
    private int size;
    private long bytes;
    private long newest;
    private long droppedThrough;

    /** @param lastLogged all through this zxid is only in the log */
    Window(long lastLogged) {
        this.droppedThrough = lastLogged;
    }

    Slot add(Proposal proposal) {
        Invariant.check(proposal.zxid() > newest, "proposals are in order");
        if (size == ring.length) {
            @Nullable Slot[] larger = new Slot[2 * size];
            for (int i = 0; i < size; i++) {
                larger[i] = at(i);
            }
            ring = larger;
            head = 0;
        }
        Slot slot = new Slot(proposal, proposal.configuration() != null);
        ring[(head + size++) & (ring.length - 1)] = slot;
        bytes += slot.bytes.length + OVERHEAD_BYTES;
        newest = slot.zxid;
        return slot;
    }

    /** The proposal that follows a zxid at or above {@link #droppedThrough}, if there is one yet. */
    @Nullable
    Slot after(long zxid) {
        if (zxid >= newest) {
            return null;
        }
        long first = at(0).zxid;
        Slot next = at(zxid < first ? 0 : (int) (zxid - first + 1));
        Invariant.check(zxid >= droppedThrough && (zxid < first || next.zxid == zxid + 1), "a cursor skips nothing");
        return next;
    }

    @Nullable
    Slot oldest() {
        return size == 0 ? null : at(0);
    }

    void dropOldest() {
        Slot slot = at(0);
        ring[head] = null;
        head = (head + 1) & (ring.length - 1);
        size--;
        bytes -= slot.bytes.length + OVERHEAD_BYTES;
        droppedThrough = slot.zxid;
    }

    /** The zxid of the proposal half way through it, or zero. */
    long middle() {
        return size == 0 ? 0 : at(size / 2).zxid;
    }

    long newest() {
        return newest;
    }

    long droppedThrough() {
        return droppedThrough;
    }

    long bytes() {
        return bytes;
    }

    private Slot at(int index) {
        return Objects.requireNonNull(ring[(head + index) & (ring.length - 1)]);
    }
}
