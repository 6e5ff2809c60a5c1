package dev.orca.simulator.machine;

import dev.orca.server.engine.Worker;
import java.util.function.LongSupplier;

/** A {@link Worker} whose rounds are events. They wait while the disk is stalled. */
public final class SimulatedWorker implements Worker {
    private final ServerProcess process;
    private final LongSupplier startDelay;
    private final Round round;
    private final Runnable runRound = this::runRound;
    private boolean due;
    private boolean ended;
    private long freeAt;
    private int rounds;

    public SimulatedWorker(ServerProcess process, LongSupplier startDelay, long firstRestNanos, Round round) {
        this.process = process;
        this.startDelay = startDelay;
        this.round = round;
        rest(firstRestNanos);
    }

    @Override
    public void wake() {
        if (!due && !ended) {
            due = true;
            Scene scene = process.scene();
            scene.at(Math.max(scene.soon(), freeAt) + startDelay.getAsLong(), process, runRound);
        }
    }

    private void runRound() {
        Scene scene = process.scene();
        long possibleAt = Math.max(freeAt, process.diskStalledUntil());
        if (ended) {
            return;
        }
        if (possibleAt > scene.now()) {
            scene.at(possibleAt, process, runRound);
            return;
        }
        due = false;
        rounds++;
        long rest = round.run();
        freeAt = scene.soon();
        rest(rest);
    }

    private void rest(long nanos) {
        int after = rounds;
        if (nanos == DONE) {
            ended = true;
        } else if (nanos == 0) {
            wake();
        } else if (nanos != UNTIL_WOKEN) {
            process.timer(nanos, () -> {
                if (rounds == after && !due) {
                    runRound();
                }
            });
        }
    }

    @Override
    public void stop() {
        ended = true;
    }

    @Override
    public void abandon() {
        ended = true;
    }
}
