package dev.orca.faults.simulation;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How one schedule ended. */
record Outcome(long seed, long events, long endNanos, Set<Mark> marks, Invariant.@Nullable Violation violation) {}
