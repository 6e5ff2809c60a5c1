package dev.orca.faults.simulation;

import dev.orca.saucr.Standing;

/** What a server's process is doing. Its timers and messages wait while it is paused, and die with it. */
abstract sealed class Role permits Looking, Following, Leading {
    final World world;
    final Machine machine;
    final Disk disk;

    private boolean burstDue;

    Role(World world, Machine machine) {
        this.world = world;
        this.machine = machine;
        this.disk = machine.disk;
    }

    /** Acts on all input so far. */
    abstract void burst();

    abstract void closeSockets();

    /** What a clean stop tells the peers. */
    abstract void sayFarewell();

    final boolean ended() {
        return machine.role != this;
    }

    final void after(long nanos, Runnable action) {
        world.at(world.now() + nanos, this, action);
    }

    final void afterHeartbeat(Runnable action) {
        after(machine.realNanos(world.setup.times().heartbeat().toNanos()), action);
    }

    /** There is new input. */
    final void wake() {
        if (!world.setup.batches()) {
            burst();
        } else if (!burstDue) {
            burstDue = true;
            after(world.dice.nanos(0, world.calm() ? Dice.MS / 10 : 2 * Dice.MS), () -> {
                burstDue = false;
                burst();
            });
        }
    }

    final void leave(String reason) {
        if (world.tracing()) {
            world.say(machine + " leaves its role: " + reason);
        }
        closeSockets();
        disk.force();
        if (machine.standing == Standing.INTACT) {
            disk.clearMarker();
        }
        machine.replica = null;
        machine.roleEndedAt = machine.clock();
        machine.role = new Looking(world, machine).begin();
    }
}
