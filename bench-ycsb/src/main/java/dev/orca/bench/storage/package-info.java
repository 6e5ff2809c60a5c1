/** Measures what finding and repairing damage cost. Internal to Orca. */
@NullMarked
package dev.orca.bench.storage;

import org.jspecify.annotations.NullMarked;
