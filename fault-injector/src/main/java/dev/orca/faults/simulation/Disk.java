package dev.orca.faults.simulation;

import dev.orca.cad.Quorum;
import dev.orca.cad.Roster;
import dev.orca.saucr.EpochRule;
import dev.orca.saucr.Marker;
import dev.orca.saucr.Standing.Found;
import dev.orca.saucr.Standing.Note;
import org.jspecify.annotations.Nullable;

/** All that outlives a server's process. The end of the log and the run note do not outlive a power cut. */
final class Disk {
    private static final Found CLEAR = new Found.Clear();

    private final World world;

    /** The end of the log in the kernel. */
    Entry logged;

    Entry flushed;
    long acceptedEpoch;
    long currentEpoch;
    /** The newest membership known to be committed. */
    Membership membership;

    Roster roster = Roster.EMPTY;
    long slowUntil;

    /** ZooKeeper renames its config file into place, and a power cut can undo that until the next reconfig. */
    private Membership earlierMembership;

    private Found marker = CLEAR;
    private @Nullable Found markerUnderWay;
    private Note note = Note.NONE;

    Disk(World world) {
        this.world = world;
        this.logged = world.genesis;
        this.flushed = world.genesis;
        this.membership = world.genesis.membership;
        this.earlierMembership = membership;
    }

    long latencyNanos() {
        if (world.calm()) {
            return world.dice.nanos(Dice.MS / 10, Dice.MS);
        }
        long latency = world.dice.nanos(Dice.MS / 10, world.setup.diskNanos()) + Math.max(0, slowUntil - world.now());
        world.disturbedUntil(world.now() + latency);
        return latency;
    }

    void force() {
        flushed = logged;
    }

    void record(Membership committed) {
        earlierMembership = membership;
        membership = committed;
    }

    EpochRule.Position position() {
        return new EpochRule.Position(currentEpoch, logged.zxid);
    }

    /** Who must agree to a new epoch. */
    Quorum electorate() {
        return logged.membership.zxid() > membership.zxid() ? logged.membership.joint() : membership.quorum();
    }

    Found marker() {
        return marker;
    }

    boolean markerClear() {
        return marker instanceof Found.Clear;
    }

    void beginMarkerWrite(Marker.Write write, long runId) {
        markerUnderWay = write == Marker.Write.SET && !world.planted(Bug.NO_MARKER) ? new Found.Set(runId) : CLEAR;
    }

    void finishMarkerWrite() {
        if (markerUnderWay != null) {
            marker = markerUnderWay;
            markerUnderWay = null;
        }
    }

    void clearMarker() {
        marker = CLEAR;
        markerUnderWay = null;
    }

    Note note() {
        return note;
    }

    /** Within one run, a zxid of zero leaves the note as it is. */
    void note(long runId, long zxid) {
        if (runId != note.runId() || (zxid != 0 && zxid != note.zxid())) {
            note = new Note(runId, zxid);
        }
    }

    /** Leaves nothing in memory, and so nothing for a run note to vouch for. */
    void replaceLog(Entry end) {
        logged = end;
        flushed = end;
        note = Note.NONE;
    }

    void processDied() {
        if (world.dice.percent(50)) {
            finishMarkerWrite();
        }
        markerUnderWay = null;
    }

    void powerCut() {
        if (markerUnderWay != null && world.dice.percent(30)) {
            markerUnderWay = new Found.Unreadable();
            finishMarkerWrite();
            world.mark(Mark.MARKER_TORN);
        }
        processDied();
        boolean lastRename = membership.zxid() >= logged.membership.zxid();
        if (membership.zxid() != earlierMembership.zxid() && world.dice.percent(70) && lastRename) {
            membership = earlierMembership;
        }
        while (logged != flushed && world.dice.percent(90)) {
            logged = logged.parent;
            world.mark(Mark.POWER_CUT_LOST_ENTRIES);
        }
        replaceLog(logged);
    }
}
