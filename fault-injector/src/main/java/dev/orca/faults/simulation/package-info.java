/**
 * Runs Orca's state machines under a virtual network, disks and clocks. Internal to Orca.
 *
 * <p>Real processes try a few interleavings a second, and seldom the same one twice. Here a seed decides everything,
 * so a schedule takes about a millisecond and a failure replays exactly. The decisions come from the classes that the
 * server uses. What surrounds them (election, handshake, log and sessions) is a model of the server, and is where a
 * {@link dev.orca.faults.simulation.Bug} is planted.
 *
 * <p>One thread owns a {@link dev.orca.faults.simulation.World} and all that it refers to.
 */
@NullMarked
package dev.orca.faults.simulation;

import org.jspecify.annotations.NullMarked;
