package dev.orca.server.journal;

import dev.orca.server.engine.Worker;

/** Empties the log's ring between flushes, since the {@link Flusher} may be waiting for an fsync. */
record LogDrain(ThreadedLog.Owner owner, Runnable wakeCore) implements Worker.Round {
    @Override
    public long run() {
        try {
            if (owner.log().writeDue()) {
                owner.log().write();
            }
        } catch (RuntimeException e) {
            owner.diskFailed(e);
            return Worker.DONE;
        }
        wakeCore.run();
        return Worker.UNTIL_WOKEN;
    }
}
