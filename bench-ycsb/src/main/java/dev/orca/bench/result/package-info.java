/** What was measured, in the shape of the JSON report. The classes are internal to Orca. */
@NullMarked
package dev.orca.bench.result;

import org.jspecify.annotations.NullMarked;
