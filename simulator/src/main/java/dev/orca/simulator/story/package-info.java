/** What goes into a schedule and what comes out. It knows no server, so both sides of the class loader share it. Internal to Orca. */
@NullMarked
package dev.orca.simulator.story;

import org.jspecify.annotations.NullMarked;
