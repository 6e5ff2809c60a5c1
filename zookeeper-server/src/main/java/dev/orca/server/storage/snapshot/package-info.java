/** Writes, verifies and loads one snapshot, and knows which zxids it may show. Internal to Orca. */
@NullMarked
package dev.orca.server.storage.snapshot;

import org.jspecify.annotations.NullMarked;
