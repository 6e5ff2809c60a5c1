/** Internal to Orca. The command line of the fault injector. */
@NullMarked
package dev.orca.faults;

import org.jspecify.annotations.NullMarked;
