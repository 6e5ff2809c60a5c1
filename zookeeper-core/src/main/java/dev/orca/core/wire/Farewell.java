package dev.orca.core.wire;

import java.util.OptionalLong;

/**
 * A leader has left on purpose, and so holds no lease from its epoch.
 *
 * @param successor the server that has all that it proposed, and that may lead without an election
 * @param promisedEpoch the next epoch must be above this one, which some server has promised; or zero
 */
public record Farewell(long server, long epoch, OptionalLong successor, long promisedEpoch) {}
