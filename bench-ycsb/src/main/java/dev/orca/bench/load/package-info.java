/** Turns YCSB workloads into requests, and times them. Internal to Orca. */
@NullMarked
package dev.orca.bench.load;

import org.jspecify.annotations.NullMarked;
