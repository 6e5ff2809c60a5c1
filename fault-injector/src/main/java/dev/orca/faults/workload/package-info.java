/** Internal to Orca. Clients that load an ensemble and record what they are told. */
@NullMarked
package dev.orca.faults.workload;

import org.jspecify.annotations.NullMarked;
