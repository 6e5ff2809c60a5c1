package dev.orca.tree;

import java.util.List;

/**
 * The effect of one transaction.
 *
 * @param changes in the order in which watches must fire
 */
public record Applied(Outcome outcome, List<Change> changes) {}
