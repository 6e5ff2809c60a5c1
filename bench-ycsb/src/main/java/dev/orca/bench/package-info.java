/** The {@code orca bench} command: its options, and the order in which it measures. Internal to Orca. */
@NullMarked
package dev.orca.bench;

import org.jspecify.annotations.NullMarked;
