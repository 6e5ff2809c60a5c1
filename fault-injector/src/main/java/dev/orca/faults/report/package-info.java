/** Internal to Orca. The self-contained HTML page of a campaign. */
@NullMarked
package dev.orca.faults.report;

import org.jspecify.annotations.NullMarked;
