/** One class for each kind of measurement on a running system. Internal to Orca. */
@NullMarked
package dev.orca.bench.measure;

import org.jspecify.annotations.NullMarked;
