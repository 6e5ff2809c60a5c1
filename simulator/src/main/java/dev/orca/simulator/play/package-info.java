/** Plays a story: its steps, and then the calm in which the ensemble must recover. Internal to Orca. */
@NullMarked
package dev.orca.simulator.play;

import org.jspecify.annotations.NullMarked;
