/** Overloads and outages, and what they do to clients that have no part in them. Internal to Orca. */
@NullMarked
package dev.orca.bench.stress;

import org.jspecify.annotations.NullMarked;
