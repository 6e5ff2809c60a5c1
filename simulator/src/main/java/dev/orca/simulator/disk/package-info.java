/**
 * A file system in memory that knows what has been forced. Internal to Orca.
 *
 * <p>It promises only what POSIX does: an fsync covers one file's bytes or one folder's entries, and of all else a power
 * cut may keep any part.
 */
@NullMarked
package dev.orca.simulator.disk;

import org.jspecify.annotations.NullMarked;
