/**
 * Writes at memory speed that are never lost silently. Internal to Orca.
 *
 * <p>Acknowledging from a majority's memory is not enough: one of that majority can restart empty-handed, meet the
 * minority, and elect a leader that lacks the write. So a write needs one copy more than a majority, the <em>fast
 * quorum</em>; everyone flushes at the first sign of trouble; and a server that may have lost what it acknowledged
 * knows so from its {@link dev.orca.saucr.Marker}. The {@link dev.orca.saucr.EpochRule} then hears enough intact
 * servers to meet every fast quorum.
 *
 * <p>Every class is a pure state machine, owned by one thread at a time. Times are monotonic nanoseconds above zero.
 */
@NullMarked
package dev.orca.saucr;

import org.jspecify.annotations.NullMarked;
