package dev.orca.core;

/** Ends a role on purpose. */
public final class StepDown extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StepDown(String reason) {
        super(reason, null, false, false);
    }
}
