/**
 * Reads that never go back in time, without a disk on the path of a write. Internal to Orca, except for {@link
 * dev.orca.cad.Mode} and its two rules.
 *
 * <p>Acknowledging from memory is fast, but a reader could see a write that a power cut then takes away, and a
 * lagging follower could show an older state than its neighbour just did. Flushing every write and reading only at
 * the leader mends both, and gives up the speed. Here the cost falls on the few reads that look at a fresh change.
 *
 * <p>The leader's {@link dev.orca.cad.Coordinator} works out the <em>durable index</em>: all up to it is safe from
 * loss, and has reached every member of the {@link dev.orca.cad.ActiveSet}. Each server's {@link
 * dev.orca.cad.ReadGate} reveals nothing above that index, and hides nothing below it.
 *
 * <p>Every class is a pure state machine, owned by one thread at a time. Times are nanoseconds on the caller's
 * monotonic clock, which must start above zero.
 */
@NullMarked
package dev.orca.cad;

import org.jspecify.annotations.NullMarked;
