/**
 * Runs an ensemble of real Orca or ZooKeeper processes on loopback, and breaks it on demand. Start at
 * {@link dev.orca.ensemble.Ensemble}. It needs a POSIX shell; power cuts need Linux.
 */
@NullMarked
package dev.orca.ensemble;

import org.jspecify.annotations.NullMarked;
