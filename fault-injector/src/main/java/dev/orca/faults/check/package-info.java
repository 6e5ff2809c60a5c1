/** Internal to Orca. Pure functions that judge a history against one promise each. */
@NullMarked
package dev.orca.faults.check;

import org.jspecify.annotations.NullMarked;
