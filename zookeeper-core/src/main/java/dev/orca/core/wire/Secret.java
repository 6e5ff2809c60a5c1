package dev.orca.core.wire;

/** 128 random bits that a leader gives the servers that follow it, with which they vouch for operators to one another. */
public record Secret(long high, long low) {
    @Override
    public String toString() {
        return "a secret";
    }
}
