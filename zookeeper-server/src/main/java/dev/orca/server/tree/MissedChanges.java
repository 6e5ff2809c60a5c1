package dev.orca.server.tree;

import dev.orca.tree.Change;
import java.util.ArrayList;
import java.util.List;

/** What a tree has applied while some watches were out of its tables. Safe for any thread. */
public final class MissedChanges {
    private static final long MAX_BYTES =
            Math.min(16L << 20, Runtime.getRuntime().maxMemory() / 32);

    private static final int CHANGE_BYTES = 100;

    private record Step(long zxid, List<Change> changes) {}

    private final List<Step> steps = new ArrayList<>();
    private long bytes;
    private boolean complete = true;

    public synchronized void add(long zxid, List<Change> changes) {
        for (Change change : changes) {
            bytes += CHANGE_BYTES + (long) Character.BYTES * change.path().length();
        }
        if (bytes > MAX_BYTES) {
            giveUp();
        } else if (complete && !changes.isEmpty()) {
            steps.add(new Step(zxid, changes));
        }
    }

    /** The tree has changed in a way that is not noted here. */
    public synchronized void giveUp() {
        complete = false;
        steps.clear();
    }

    public synchronized boolean isComplete() {
        return complete;
    }

    /** Fires those watches as the tree would have. Nothing may be added any more. */
    public void fire(Watches watches, LiveTree tree) {
        steps().forEach(step -> watches.fire(tree, step.changes(), step.zxid()));
    }

    private synchronized List<Step> steps() {
        return List.copyOf(steps);
    }
}
