/**
 * Time, processes and threads. Internal to Orca.
 *
 * <p>One real thread plays a schedule. An event runs to its end, so threads interleave between their rounds and tasks,
 * and never within one. A crash can come within one, at any file call.
 */
@NullMarked
package dev.orca.simulator.machine;

import org.jspecify.annotations.NullMarked;
