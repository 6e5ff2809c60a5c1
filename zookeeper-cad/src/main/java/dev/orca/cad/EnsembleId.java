package dev.orca.cad;

/**
 * The random name of an ensemble, as one server knows it. See {@link Naming} for how it is chosen.
 *
 * @param epoch the epoch whose leader last proposed it
 * @param bound a quorum has stored it, so no later leader replaces it. Only two bound ids can conflict
 */
public record EnsembleId(long value, long epoch, boolean bound) {
    public static final EnsembleId NONE = new EnsembleId(0, 0, false);

    public boolean exists() {
        return value != 0;
    }

    public EnsembleId withBound(boolean binds) {
        return new EnsembleId(value, epoch, binds && exists());
    }

    public boolean conflictsWith(EnsembleId other) {
        return bound && other.bound && value != other.value;
    }

    /** As operators see it. */
    public String name() {
        return "%016x".formatted(value);
    }
}
