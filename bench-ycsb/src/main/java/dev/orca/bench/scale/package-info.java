/** {@code orca bench scale}: a real leader among emulated observers, at several sizes. Internal to Orca. */
@NullMarked
package dev.orca.bench.scale;

import org.jspecify.annotations.NullMarked;
