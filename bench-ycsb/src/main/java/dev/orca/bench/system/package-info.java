/** Starts, observes and stops the systems under test. Internal to Orca. */
@NullMarked
package dev.orca.bench.system;

import org.jspecify.annotations.NullMarked;
