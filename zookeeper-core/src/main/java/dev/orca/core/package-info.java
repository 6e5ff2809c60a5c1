/**
 * What a server decides, apart from how it waits. Internal to Orca.
 *
 * <p>A protocol that is spread over threads can be stalled by any of them, and can only be tested by luck. So all of it
 * is one deterministic state machine with one owner, and with no lock, thread, socket, file or clock of its own. Its
 * {@link dev.orca.core.Host} brings events one at a time. An event only changes state and queues output; the <em>burst</em>
 * that follows a round of events then makes one decision and one write to each socket, so batches grow with load and
 * cost no delay without it.
 *
 * <p>This package has what the core needs from outside. No method of these interfaces may block, except those of a
 * {@link dev.orca.core.Store}, which a role reaches only through its {@link dev.orca.core.Disk}.
 */
@NullMarked
package dev.orca.core;

import org.jspecify.annotations.NullMarked;
