package dev.orca.ensemble;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Releases what an ensemble took, last first, each once, and all of it even if a step fails. */
final class Cleanup {
    interface Step {
        void run() throws IOException;
    }

    private final Deque<Step> steps = new ArrayDeque<>();

    synchronized void add(Step step) {
        steps.push(step);
    }

    /** Returns the first failure. */
    synchronized @Nullable RuntimeException run() {
        RuntimeException first = null;
        while (!steps.isEmpty()) {
            try {
                steps.pop().run();
            } catch (IOException e) {
                first = first == null ? EnsembleException.cannot("clean up", e) : first;
            } catch (RuntimeException e) {
                first = first == null ? e : first;
            }
        }
        return first;
    }
}
