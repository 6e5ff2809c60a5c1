/**
 * Runs the server's own classes under a virtual network, disks and clocks. Internal to Orca.
 *
 * <p>Real processes try a few interleavings a second, and seldom the same one twice. Here a seed decides everything,
 * so a schedule takes milliseconds and a failure replays exactly. A model of the server would be simpler, but it
 * drifts, and the worst bugs lie in what it leaves out.
 */
@NullMarked
package dev.orca.simulator;

import org.jspecify.annotations.NullMarked;
