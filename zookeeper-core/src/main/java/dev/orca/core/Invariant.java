package dev.orca.core;

/** Checked in production too. A broken one ends the role, which costs an election and spreads no wrong state. */
public final class Invariant {
    private Invariant() {}

    public static void check(boolean holds, String name) {
        if (!holds) {
            throw new IllegalStateException("broken invariant: " + name);
        }
    }
}
