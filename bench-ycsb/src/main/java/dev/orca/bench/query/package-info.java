/** Measures queries and indexes. Internal to Orca. */
@NullMarked
package dev.orca.bench.query;

import org.jspecify.annotations.NullMarked;
