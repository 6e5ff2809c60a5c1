package dev.orca.core.lead;

import dev.orca.core.Settings;
import dev.orca.core.Zxids;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;

/** Tells one learner the floor. A witness that is not fed is also moved along with it. */
final class Ration {
    private final Link link;
    private final Cursor cursor;
    private final boolean listens;

    private boolean fed = true;
    private boolean passedOver;
    private long toldFloor = Zxids.NONE;
    private long toldAt;

    Ration(Introduction learner, Link link, Cursor cursor) {
        this.link = link;
        this.cursor = cursor;
        this.listens = learner.hello().floor().isPresent() && (learner.isWitness() || !learner.observer());
    }

    void set(boolean feeds, long floor, long now, Settings settings) {
        if (!feeds) {
            passedOver |= cursor.skipTo(floor);
        } else if (passedOver) {
            passedOver = false;
            link.send(Packet.of(Packet.REBASE, cursor.zxid()));
        }
        boolean due = floor == toldFloor
                ? floor != Zxids.NONE && now - toldAt >= settings.floorPeriodNanos()
                : now - toldAt >= settings.heartbeatNanos();
        if (listens && (feeds != fed || due)) {
            toldFloor = floor;
            toldAt = now;
            link.send(Packet.ofInt(Packet.FLOOR, floor, feeds ? 1 : 0));
        }
        fed = feeds;
    }

    /** Whether it is told the floor, and so gives up early on a silent leader. */
    boolean listens() {
        return listens;
    }

    boolean isFed() {
        return fed;
    }
}
