/** Tells a killed process from a power cut, by files in {@code orca.runDir}. Internal to Orca. */
@NullMarked
package dev.orca.server.storage.run;

import org.jspecify.annotations.NullMarked;
