/** Internal to Orca. Carries a schedule out on real server processes. */
@NullMarked
package dev.orca.faults.cluster;

import org.jspecify.annotations.NullMarked;
