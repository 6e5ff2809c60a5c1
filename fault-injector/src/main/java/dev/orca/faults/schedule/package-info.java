/** Internal to Orca. Which faults strike in which order: typed, or drawn from a seed. */
@NullMarked
package dev.orca.faults.schedule;

import org.jspecify.annotations.NullMarked;
