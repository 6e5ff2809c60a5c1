package dev.orca.core.role;

import dev.orca.cad.Mode;
import dev.orca.cad.Reserve;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How a role is doing, for an operator.
 *
 * @param leaseLapses how often its lease has run out before the next came
 * @param holding of this witness, or of a leader's fullest one
 */
public record Condition(
        Mode mode,
        boolean leased,
        long leaseLapses,
        long applied,
        long persisted,
        long durable,
        Optional<Lead> lead,
        Optional<Holding> holding) {
    /**
     * What only a leader knows.
     *
     * @param reserveSeconds how long the fullest reserve would take writes at their recent rate, if there are any
     */
    public record Lead(
            int activeSetSize, boolean commitsFromMemory, boolean needsWitness, OptionalLong reserveSeconds) {}

    public record Holding(Reserve reserve, boolean fed) {}
}
