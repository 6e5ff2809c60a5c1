/** Writes the transaction log without making its caller wait, and reads it past damage. Internal to Orca. */
@NullMarked
package dev.orca.server.storage.log;

import org.jspecify.annotations.NullMarked;
