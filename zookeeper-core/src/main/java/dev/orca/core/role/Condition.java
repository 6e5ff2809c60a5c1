package dev.orca.core.role;

import dev.orca.cad.Mode;
import java.util.Optional;

/** How a role is doing, for an operator. */
public record Condition(Mode mode, boolean leased, long applied, long persisted, long durable, Optional<Lead> lead) {
    /** What only a leader knows. */
    public record Lead(int activeSetSize, boolean commitsFromMemory) {}
}
