/** Where a server's files are, and the small files beside its logs and snapshots. Internal to Orca. */
@NullMarked
package dev.orca.server.storage.folder;

import org.jspecify.annotations.NullMarked;
