package dev.orca.core.repair;

/** What an operator has allowed with {@code orca recover}. */
public enum Consent {
    NONE,
    ACCEPT_LOSS,
    /** Includes a loss. */
    DISCARD;

    public boolean acceptsLoss() {
        return this != NONE;
    }

    /**
     * Whether a server with data must set it all aside. A plain consent is not enough against a would-be leader: it may
     * have been given for a power loss.
     *
     * @param outvoted see {@link Situation}
     */
    public boolean discardsData(boolean outvoted) {
        return outvoted ? acceptsLoss() : this == DISCARD;
    }
}
