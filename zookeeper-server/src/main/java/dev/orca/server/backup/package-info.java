/** Backups, which are snapshots in ZooKeeper's format: reads and checks one, and makes a tree to restore. Internal to Orca. */
@NullMarked
package dev.orca.server.backup;

import org.jspecify.annotations.NullMarked;
