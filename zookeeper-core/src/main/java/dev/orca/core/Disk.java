package dev.orca.core;

import java.io.IOException;
import java.util.function.Consumer;

/** Runs what may block away from the core, and brings the result back as an event. A job that fails ends the role. */
public interface Disk<S extends Store> {
    /** It must not touch the core's state. */
    interface Job<S, T> {
        T run(S store) throws IOException;
    }

    /** Jobs run one after another, and none outlasts its role. */
    <T> void inOrder(Job<S, T> job, Consumer<T> then);

    /** For a long read, which holds no other job up. */
    <T> void aside(Job<S, T> job, Consumer<T> then);
}
