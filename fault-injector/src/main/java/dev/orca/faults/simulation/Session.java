package dev.orca.faults.simulation;

import dev.orca.cad.ReadGate;
import java.util.ArrayDeque;

/** One client connection. Its requests run in order, and its replies leave in order. */
final class Session {
    final Replica replica;
    private final World world;
    private final ReadGate gate;
    private final ArrayDeque<Request> waiting = new ArrayDeque<>(4);
    private final ArrayDeque<Request> held = new ArrayDeque<>(4);
    private Entry lastWrite;
    private long lastApplied;

    Session(World world, Replica replica, ReadGate gate) {
        this.world = world;
        this.replica = replica;
        this.gate = gate;
        this.lastWrite = world.genesis;
    }

    void admit(Request request, long now) {
        if (request.kind == Request.Kind.SYNC) {
            request.wait = gate.admitBarrier();
        } else if (request.kind == Request.Kind.READ) {
            request.wait = admitRead(request, now);
        }
        waiting.add(request);
    }

    private ReadGate.Wait admitRead(Request read, long now) {
        ReadGate.Wait wait = gate.admit(read.footprint(), now);
        if (wait.ticket() > 0) {
            world.mark(Mark.READ_ASKED_LEADER);
            boolean shares = world.planted(Bug.SHARE_SENT_QUESTION) && wait.ticket() > 1;
            return shares ? new ReadGate.Wait(wait.ticket() - 1, 0) : wait;
        }
        if (wait.zxid() > 0) {
            world.mark(Mark.READ_AWAITED_PROPOSAL);
        }
        return world.planted(Bug.IGNORE_PROPOSALS) ? ReadGate.Wait.NONE : wait;
    }

    /** Must be called just before the entry with this session's write is applied. */
    void applying(Request write, Entry entry) {
        for (Request earlier = waiting.remove(); earlier != write; earlier = waiting.remove()) {
            if (!gate.ready(earlier.wait)) {
                world.mark(Mark.READ_RAN_BEFORE_OWN_WRITE);
            }
            run(earlier, gate.applied());
        }
        write.tree = entry;
        lastApplied = entry.zxid;
        hold(write, write.kind == Request.Kind.DURABLE_WRITE ? entry.zxid : 0);
    }

    void serve() {
        for (Request next = waiting.peek(); next != null && ready(next); next = waiting.peek()) {
            boolean asked = next.kind == Request.Kind.READ && next.wait.ticket() > 0;
            if (asked && replica.leads() && !gate.leased(replica.machine.clock())) {
                world.mark(Mark.READ_CONFIRMED_WITHOUT_LEASE);
            }
            run(waiting.remove(), lastApplied);
        }
        for (Request next = held.peek(); next != null && next.heldFor <= gate.durable(); next = held.peek()) {
            reply(held.remove());
        }
    }

    boolean idle() {
        return waiting.isEmpty() && held.isEmpty();
    }

    /** The newest write that has been acknowledged on this connection. */
    Entry lastWrite() {
        return lastWrite;
    }

    private boolean ready(Request request) {
        return !request.writes() && gate.ready(request.wait);
    }

    /** @param unconfirmed for a sync, the newest write before it that the leader's answer may not cover */
    private void run(Request request, long unconfirmed) {
        request.tree = replica.applied();
        if (request.kind == Request.Kind.SYNC) {
            hold(request, unconfirmed);
            return;
        }
        long shown = world.planted(Bug.NO_HOLD) ? 0 : gate.hold(request.footprint());
        if (shown > gate.durable()) {
            world.mark(Mark.READ_HELD);
        }
        hold(request, shown);
    }

    private void hold(Request request, long zxid) {
        request.heldFor = zxid;
        gate.demand(zxid);
        held.add(request);
    }

    private void reply(Request request) {
        request.answered = true;
        if (request.writes()) {
            lastWrite = request.tree;
        }
        if (world.tracing()) {
            world.say(replica.machine + " answers " + request + " at " + request.tree);
        }
        world.oracle.replied(request);
    }
}
