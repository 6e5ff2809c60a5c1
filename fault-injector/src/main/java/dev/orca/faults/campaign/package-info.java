/** Internal to Orca. Runs many sequences, judges them and keeps the evidence. */
@NullMarked
package dev.orca.faults.campaign;

import org.jspecify.annotations.NullMarked;
