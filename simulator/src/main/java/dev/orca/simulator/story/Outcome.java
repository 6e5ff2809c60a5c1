package dev.orca.simulator.story;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How one schedule ended. */
public record Outcome(
        Story story, long events, Set<Mark> marks, @Nullable Violation violation) {
    public record Violation(Invariant invariant, long atNanos, String detail) {
        @Override
        public String toString() {
            return Names.of(invariant) + " at " + atNanos / Dice.MS + " ms: " + detail;
        }
    }

    public boolean violates(Invariant invariant) {
        return violation != null && violation.invariant() == invariant;
    }
}
