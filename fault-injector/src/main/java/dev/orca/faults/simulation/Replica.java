package dev.orca.faults.simulation;

import dev.orca.cad.Mode;
import dev.orca.cad.Progress;
import dev.orca.cad.ReadGate;
import dev.orca.cad.WriteRule;
import dev.orca.saucr.Marker;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;

/** What a leader and a learner have in common while they serve: the log, the marker, the tree and the sessions. */
final class Replica {
    final Machine machine;
    final Leading leader;
    final ReadGate gate;
    final Marker marker;

    private final World world;
    private final Role role;
    private final Disk disk;
    private final Consumer<Request> toLeader;
    private final List<Session> sessions;
    private final ArrayDeque<Entry> unapplied = new ArrayDeque<>();
    private Entry applied;
    private boolean flushing;
    private boolean backgroundFlushSet;
    private boolean backgroundFlushDue;

    /** Starts from the machine's log, all of which is forced and committed. */
    Replica(Role role, Leading leader, Consumer<Request> toLeader) {
        this.role = role;
        this.leader = leader;
        this.toLeader = toLeader;
        this.machine = role.machine;
        this.world = role.world;
        this.disk = machine.disk;
        this.applied = disk.logged;
        this.gate = new ReadGate(machine.mode.reads(), role == leader, applied.zxid);
        this.marker = new Marker(world.setup.times().heartbeat());
        this.sessions = List.of(new Session(world, this, gate), new Session(world, this, gate));
    }

    Request submit(Request.Kind kind, int key) {
        Request request = new Request(kind, key, world.dice.oneOf(sessions), world.oracle);
        if (world.tracing()) {
            world.say(machine + " is asked: " + request);
        }
        request.session.admit(request, machine.clock());
        if (request.writes()) {
            toLeader.accept(request);
        }
        role.wake();
        return request;
    }

    /** Appends all that the log lacks, up to this entry. */
    void append(Entry through, long now) {
        if (through.zxid > disk.logged.zxid) {
            append(through.parent, now);
            gate.received(through.zxid, through.footprint());
            unapplied.add(through);
            marker.appended(now);
            disk.logged = through;
        }
    }

    /** Starts the disk work that is due, and tells how far the log has come. */
    Progress writeLog(WriteRule rule, long flushThrough, long now) {
        long epochStart = leader.epochStart();
        long received = Math.max(epochStart, disk.logged.zxid);
        long persisted = Math.max(epochStart, disk.flushed.zxid);
        writeMarker(marker.advance(received, persisted, now));
        disk.note(machine.runId, marker.vouching() ? disk.logged.zxid : 0);
        if (persisted < received && !flushing) {
            if (commitsWaitForDisk(rule) || flushThrough > persisted || backgroundFlushDue) {
                flush();
            } else if (!backgroundFlushSet) {
                backgroundFlushSet = true;
                role.after(world.setup.flushIntervalNanos(), () -> {
                    backgroundFlushSet = false;
                    backgroundFlushDue = true;
                    role.wake();
                });
            }
        }
        return new Progress(received, Math.max(marker.vouched(), persisted), persisted);
    }

    boolean commitsWaitForDisk(WriteRule rule) {
        return rule == WriteRule.DISK || (rule == WriteRule.SAUCR && !marker.vouching());
    }

    private void flush() {
        Entry through = disk.logged;
        flushing = true;
        backgroundFlushDue = false;
        role.after(disk.latencyNanos(), () -> {
            flushing = false;
            disk.flushed = through;
            role.wake();
        });
    }

    private void writeMarker(Marker.Write write) {
        if (write == Marker.Write.NONE) {
            return;
        }
        disk.beginMarkerWrite(write, machine.runId);
        boolean jumpsAhead = world.planted(Bug.VOUCH_BEFORE_MARKER) && write == Marker.Write.SET;
        if (jumpsAhead) {
            marker.written();
        }
        role.after(disk.latencyNanos(), () -> {
            disk.finishMarkerWrite();
            if (!jumpsAhead) {
                marker.written();
            }
            role.wake();
        });
    }

    void applyThrough(long committed) {
        for (Entry next = unapplied.peek(); next != null && next.zxid <= committed; next = unapplied.peek()) {
            if (next.write != null && next.write.session.replica == this) {
                next.write.session.applying(next.write, next);
            }
            gate.applying(next.zxid);
            applied = unapplied.remove();
        }
    }

    void serve() {
        for (Session session : sessions) {
            session.serve();
        }
    }

    boolean idle() {
        return sessions.stream().allMatch(Session::idle);
    }

    Entry applied() {
        return applied;
    }

    Mode leaderMode() {
        return leader.mode;
    }

    boolean leads() {
        return role == leader;
    }
}
