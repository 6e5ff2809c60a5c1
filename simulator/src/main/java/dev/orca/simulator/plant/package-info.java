/** The planted bugs. Each twists a call or two in the shipped classes, which have no switch for any. Internal to Orca. */
@NullMarked
package dev.orca.simulator.plant;

import org.jspecify.annotations.NullMarked;
