package dev.orca.core.lead;

import dev.orca.core.Configurations;
import dev.orca.core.wire.Farewell;
import java.util.Optional;

/**
 * What a would-be leader knows from before its role.
 *
 * @param lastLogged the end of the log, which the tree may know as the start of an epoch
 * @param removalNanos for how long leases may last that this server knows of; zero if it knows of none
 * @param configChangedAt when this server last saw the voters change
 * @param farewell of the last leader that left on purpose
 */
public record Past(
        long acceptedEpoch,
        long currentEpoch,
        long lastLogged,
        Configurations configurations,
        long removalNanos,
        long roleEndedAt,
        long configChangedAt,
        Optional<Farewell> farewell,
        Mandate mandate) {}
