/**
 * A server that has lost data must not vote, or it could elect a leader that lacks an acknowledged write. Yet it may be
 * unable to tell a lost volume from a first start, and if every server has lost a different record, nobody can be
 * elected although nothing is gone. So neither "always vote" nor "wait for a leader and resync" will do.
 *
 * <p>These classes decide when a server abstains and whom it backs ({@link ElectionRules}), which cure it tries and
 * when ({@link Cures}, {@link RepairPace}), which lent records belong in its log ({@link Chain}), and whether its tree
 * is the wrong one ({@link Divergence}). Each has one owner, which passes in the facts and the time, and does the
 * asking, reading and writing. Internal to Orca.
 */
@NullMarked
package dev.orca.core.repair;

import org.jspecify.annotations.NullMarked;
