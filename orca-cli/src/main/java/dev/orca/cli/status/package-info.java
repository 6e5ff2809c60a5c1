/** Asks running servers how they are, judges the answers and shows them. Internal to Orca. */
@NullMarked
package dev.orca.cli.status;

import org.jspecify.annotations.NullMarked;
