/**
 * The leader: establishes an epoch, syncs learners, proposes and commits. Internal to Orca.
 *
 * <p>A queue and a thread for each learner would make the slowest one cost the leader its memory, or its place. Here all
 * share one {@code Window} of proposals, each learner is a cursor into it, and one that falls out of the window goes on
 * from the log.
 */
@NullMarked
package dev.orca.core.lead;

import org.jspecify.annotations.NullMarked;
