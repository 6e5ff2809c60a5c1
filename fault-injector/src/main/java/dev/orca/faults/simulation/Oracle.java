package dev.orca.faults.simulation;

import dev.orca.cad.Mode;
import dev.orca.cad.WriteRule;
import java.util.BitSet;

/**
 * Checks the safety {@link Invariant}s. It learns what was promised from the replies that clients get, never from the
 * indexes that it is there to judge.
 */
final class Oracle {
    private final World world;
    private final BitSet epochs = new BitSet();
    private long newestEpoch;
    /** The log that the leader of the newest epoch started with. */
    private Entry newestHistory;

    private Membership membership;
    private Entry promised;
    private Entry revealed;
    private Entry acknowledged;

    Oracle(World world) {
        this.world = world;
        this.newestHistory = world.genesis;
        this.membership = world.genesis.membership;
        this.promised = world.genesis;
        this.revealed = world.genesis;
        this.acknowledged = world.genesis;
    }

    Entry promised() {
        return promised;
    }

    Entry revealed() {
        return revealed;
    }

    Membership membership() {
        return membership;
    }

    void established(Machine leader, long epoch, boolean withLoss) {
        Entry history = leader.disk.logged;
        if (world.tracing()) {
            world.say(leader + " establishes epoch " + epoch + " at " + history + (withLoss ? ", with loss" : ""));
        }
        if (epochs.get((int) epoch)) {
            throw Invariant.ONE_LEADER_PER_EPOCH.violated(leader + " is the second leader of epoch " + epoch);
        }
        if (!epochs.isEmpty()) {
            world.mark(Mark.LEADER_CHANGED);
        }
        epochs.set((int) epoch);
        if (withLoss) {
            world.mark(Mark.LOSS_ACCEPTED);
            promised = promised.lastSharedWith(history);
            revealed = revealed.lastSharedWith(history);
        }
        if (epoch > newestEpoch) {
            newestEpoch = epoch;
            newestHistory = history;
            if (!withLoss && !history.contains(acknowledged)) {
                world.mark(Mark.UNPROMISED_WRITE_LOST);
            }
            acknowledged = history;
        }
    }

    void reconfigured(Membership committed) {
        if (committed.zxid() > membership.zxid()) {
            membership = committed;
        }
    }

    void replied(Request request) {
        Replica replica = request.session.replica;
        Mode leaderMode = replica.leaderMode();
        switch (request.kind) {
            case READ -> {
                if (replica.gate.gated()) {
                    Entry shown = request.tree.shownTo(request);
                    require(Invariant.NO_STALE_READ, request, shown, request.revealedAtStart.shownTo(request));
                    promiseUnlessWeak(shown, leaderMode);
                }
            }
            case SYNC -> {
                // A leader that acknowledges alone relies on its lease, which only leaders with leases respect.
                boolean alone = leaderMode.writes() == WriteRule.LEADER;
                Entry due = alone ? request.revealedAtStart : request.promisedAtStart;
                require(Invariant.SYNC_CATCHES_UP, request, request.tree, due);
                promiseUnlessWeak(request.session.lastWrite(), leaderMode);
            }
            case DURABLE_WRITE -> promiseUnlessWeak(request.tree, leaderMode);
            case WRITE -> {
                Machine server = replica.machine;
                // While modes differ, a voter's clients get at least what its own mode promises.
                boolean ownPromise =
                        !server.mode.writes().acknowledgesEarly() && request.tree.membership.votes(server.id);
                if (ownPromise || !leaderMode.writes().acknowledgesEarly()) {
                    promise(request.tree, leaderMode);
                }
                acknowledged = request.tree;
            }
        }
    }

    private static void require(Invariant invariant, Request request, Entry shown, Entry due) {
        if (!shown.contains(due)) {
            throw invariant.violated("%s answered %s with %s, though %s was known before"
                    .formatted(request.session.replica.machine, request, shown, due));
        }
    }

    private void promiseUnlessWeak(Entry entry, Mode leaderMode) {
        if (!leaderMode.weak()) {
            promise(entry, leaderMode);
        }
    }

    private void promise(Entry entry, Mode leaderMode) {
        if (entry.contains(promised)) {
            promised = entry;
        } else if (!promised.contains(entry)) {
            throw Invariant.NO_PROMISE_LOST.violated("no history holds both %s and %s".formatted(entry, promised));
        }
        if (leaderMode.leased() && entry.zxid > revealed.zxid) {
            revealed = entry;
        }
    }

    /** Must be called after every event. */
    void check() {
        if (promised.epoch() < newestEpoch && !newestHistory.contains(promised)) {
            throw Invariant.NO_PROMISE_LOST.violated(
                    "epoch %d starts from %s, without %s".formatted(newestEpoch, newestHistory, promised));
        }
        int onDisk = 0;
        int accountedFor = 0;
        for (Machine server : world.machines) {
            checkLease(server);
            if (membership.votes(server.id)) {
                boolean flushed = server.disk.flushed.contains(promised);
                onDisk += flushed ? 1 : 0;
                accountedFor += flushed || !server.disk.markerClear() ? 1 : 0;
            }
        }
        int majority = membership.size() / 2 + 1;
        if (onDisk < majority && accountedFor <= majority) {
            throw Invariant.ENOUGH_COPIES.violated("of voters %s, %d have %s on disk and %d more have a marker"
                    .formatted(membership, onDisk, promised, accountedFor - onDisk));
        }
    }

    private void checkLease(Machine server) {
        Replica replica = server.replica;
        if (replica != null) {
            Entry known = replica.leads() ? replica.applied() : server.disk.logged;
            if (!known.contains(revealed) && replica.gate.leased(server.clock())) {
                throw Invariant.LEASE_HOLDER_IS_CURRENT.violated(
                        "%s holds a lease at %s, though %s was revealed".formatted(server, known, revealed));
            }
        }
    }
}
