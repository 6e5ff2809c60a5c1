package dev.orca.faults.check;

/** The result of a check, from best to worst. */
public enum Verdict {
    PASS,
    /** The ensemble refused to serve after power cuts, as its mode allows. Unavailable, but no silent loss. */
    WAITED,
    /** Too little happened to tell. Not a pass. */
    INCONCLUSIVE,
    VIOLATION;

    public Verdict worse(Verdict other) {
        return compareTo(other) >= 0 ? this : other;
    }

    public boolean acceptable() {
        return this == PASS || this == WAITED;
    }
}
