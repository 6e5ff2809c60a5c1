/** Internal to Orca. What clients asked and were told during one sequence, and its file format. */
@NullMarked
package dev.orca.faults.history;

import org.jspecify.annotations.NullMarked;
