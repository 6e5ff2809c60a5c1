package dev.orca.faults.simulation;

import dev.orca.cad.Mode;
import dev.orca.cad.Quorum;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Plans and causes the faults. A schedule uses only a few kinds, so that it can go deep in those. */
final class Nemesis {
    private enum Fault {
        STOP,
        KILL,
        POWER_CUT,
        KILL_MANY,
        POWER_CUT_MANY,
        PAUSE,
        ISOLATE,
        SPLIT,
        ONE_WAY,
        BREAK_LINK,
        SLOW_LINKS,
        SLOW_DISK,
        RECONFIG,
        MODE_CHANGE
    }

    private static final List<Fault> FAULTS = List.of(Fault.values());

    private final World world;
    private final Workload workload;
    private final Dice dice;
    private final List<Fault> kinds = new ArrayList<>();
    private int ambushesLeft;

    Nemesis(World world, Workload workload) {
        this.world = world;
        this.workload = workload;
        this.dice = world.dice;
    }

    void plan() {
        ambushesLeft = dice.between(0, 4);
        for (int left = dice.between(1, 5); left > 0; left--) {
            kinds.add(dice.oneOf(FAULTS));
        }
        long time = Setup.FAULTS_START_NANOS + dice.nanosBetweenMs(0, 100);
        while (time < world.setup.faultsEndNanos()) {
            Fault fault = dice.oneOf(kinds);
            if (dice.percent(60)) {
                workload.flurry(time - dice.nanos(0, 4 * world.setup.linkNanos()));
            }
            during(time, () -> cause(fault));
            time += dice.percent(40) ? dice.nanosBetweenMs(0, 30) : dice.nanosBetweenMs(30, 700);
        }
    }

    /** A delicate step has begun. Faults at random times would seldom fall in the few milliseconds that it takes. */
    void ambush() {
        if (world.calm() || world.now() < Setup.FAULTS_START_NANOS) {
            return;
        }
        if (dice.percent(30)) {
            workload.flurry(world.now());
        }
        if (ambushesLeft > 0 && dice.percent(25)) {
            ambushesLeft--;
            Fault fault = dice.oneOf(kinds);
            long span = 2 * world.setup.linkNanos() + world.setup.diskNanos();
            during(world.now() + dice.nanos(0, span), () -> cause(fault));
        }
    }

    private void cause(Fault fault) {
        Machine victim = victim();
        long until = Math.min(world.now() + outageNanos(), world.setup.faultsEndNanos());
        switch (fault) {
            case STOP -> crash(victim, "stop", Machine::stop);
            case KILL -> crash(victim, "kill", Machine::kill);
            case POWER_CUT -> crash(victim, "cut the power of", Machine::cutPower);
            case KILL_MANY -> crashMany("kill", Machine::kill);
            case POWER_CUT_MANY -> crashMany("cut the power of", Machine::cutPower);
            case PAUSE -> {
                announce("pause", victim, until);
                victim.pausedUntil = Math.max(victim.pausedUntil, until);
            }
            case ISOLATE -> partition(List.of(victim), true, until);
            case SPLIT -> partition(someServers(victim, 30), true, until);
            case ONE_WAY -> partition(someServers(victim, dice.between(0, 80)), false, until);
            case BREAK_LINK -> someServers(victim, 30).forEach(this::breakLink);
            case SLOW_LINKS -> {
                announce("slow down", "all links", until);
                world.network.slowDown(dice.nanosBetweenMs(20, 175), until);
            }
            case SLOW_DISK -> {
                for (Machine server : someServers(victim, 30)) {
                    announce("stall the disk of", server, until);
                    server.disk.slowUntil = until;
                }
            }
            case RECONFIG -> reconfigure();
            case MODE_CHANGE -> rollOut(dice.oneOf(Setup.MODES));
        }
    }

    private long outageNanos() {
        return dice.percent(40) ? dice.nanosBetweenMs(1, 80) : dice.nanosBetweenMs(80, 1_200);
    }

    private Machine victim() {
        if (dice.percent(40)) {
            for (Machine server : world.machines) {
                if (server.role instanceof Leading) {
                    return server;
                }
            }
        }
        return dice.oneOf(world.machines);
    }

    private List<Machine> someServers(Machine first, int percent) {
        return world.machines.stream()
                .filter(server -> server == first || dice.percent(percent))
                .toList();
    }

    private void crash(Machine server, String verb, Consumer<Machine> how) {
        long until = world.now() + outageNanos();
        announce(verb, server, until);
        how.accept(server);
        during(until, server::start);
    }

    private void crashMany(String verb, Consumer<Machine> how) {
        long gapNanos = dice.percent(60) ? 0 : dice.nanosBetweenMs(0, 60);
        for (Machine server : someServers(victim(), dice.oneOf(List.of(40, 70, 100)))) {
            during(world.now() + gapNanos * dice.between(0, 3), () -> crash(server, verb, how));
        }
    }

    private void partition(List<Machine> side, boolean bothWays, long until) {
        announce(bothWays ? "cut off" : "hold all messages from", side, until);
        for (Machine inside : side) {
            for (Machine outside : world.machines) {
                if (!side.contains(outside)) {
                    world.network.block(inside, outside, until);
                    world.network.block(outside, inside, bothWays ? until : 0);
                }
            }
        }
        // Without a reset, so much time would pass before the election that few leases would be left.
        if (dice.percent(40)) {
            for (Machine server : world.machines) {
                if (server.role instanceof Following following
                        && !world.network.connected(server, following.link.leader.machine)) {
                    world.at(world.now(), following, () -> following.leave("its socket was reset"));
                }
            }
        }
    }

    /** One end sees a reset, and the other a socket that still looks open. */
    private void breakLink(Machine server) {
        if (server.role instanceof Following following) {
            announce("break the link of", server, world.now());
            Link link = following.link;
            link.sever();
            if (dice.percent(60)) {
                world.at(world.now(), following, () -> following.leave("its socket was reset"));
            } else {
                world.at(world.now(), link.leader, () -> link.leader.receive(link, new Message.Closed()));
            }
        }
    }

    private void reconfigure() {
        for (Machine server : world.machines) {
            Broadcast broadcast = server.role instanceof Leading leading ? leading.broadcast() : null;
            if (broadcast != null
                    && server.running()
                    && !broadcast.reconfigPending()
                    && broadcast.coordinator.mayPropose()) {
                Set<Long> voters = new TreeSet<>(server.disk.membership.quorum().voters());
                for (int left = dice.between(1, 3); left > 0; left--) {
                    long id = dice.oneOf(world.machines).id;
                    if (!voters.add(id) && voters.size() > 1) {
                        voters.remove(id);
                    }
                }
                // ZooKeeper refuses a reconfig unless a quorum of the new voters follows.
                if (broadcast.replica.leader.quorumAt(Peer.Stage.SYNCED, Quorum.majority(voters))) {
                    announce("reconfigure to", voters, world.now());
                    broadcast.reconfigure(voters);
                }
            }
        }
    }

    /** A rolling restart that waits for nothing, and that the end of the faults may leave half done. */
    private void rollOut(Mode mode) {
        long time = world.now();
        int first = dice.between(0, world.machines.size() - 1);
        for (int i = 0; i < world.machines.size(); i++) {
            Machine server = world.machines.get((first + i) % world.machines.size());
            during(time, () -> {
                announce("restart", server, world.now());
                server.configured = mode;
                server.stop();
                during(world.now() + dice.nanosBetweenMs(1, 30), server::start);
            });
            time += dice.nanosBetweenMs(20, 250);
        }
    }

    /** What would come after the end of the faults is left out. */
    private void during(long time, Runnable action) {
        if (time < world.setup.faultsEndNanos()) {
            world.at(time, action);
        }
    }

    private void announce(String verb, Object target, long until) {
        if (world.tracing()) {
            world.say(
                    "FAULT " + verb + " " + target + (until > world.now() ? " until " + until / Dice.MS + " ms" : ""));
        }
    }
}
