package dev.orca.server.repair;

import dev.orca.core.Configurations;

/** A lender between two roles. */
final class IdleDataVoter implements Standpoint {
    @Override
    public boolean looking() {
        return true;
    }

    @Override
    public boolean isWitness() {
        return false;
    }

    @Override
    public Configurations configurations() {
        throw new AssertionError("only a witness lends its configuration");
    }
}
