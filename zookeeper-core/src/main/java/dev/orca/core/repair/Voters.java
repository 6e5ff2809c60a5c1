package dev.orca.core.repair;

import java.util.Set;

/**
 * What a server without data sees of the ensemble that it is to vote in.
 *
 * @param connected those of the others that it has a connection to
 * @param founding it has voted before, and has not joined an epoch yet
 * @param toldToInitialize an operator has said that it may vote without data
 */
public record Voters(Set<Long> others, Set<Long> connected, boolean founding, boolean toldToInitialize) {}
