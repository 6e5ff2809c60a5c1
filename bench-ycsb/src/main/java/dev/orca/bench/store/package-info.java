/** One client connection to a system under test. Internal to Orca. */
@NullMarked
package dev.orca.bench.store;

import org.jspecify.annotations.NullMarked;
