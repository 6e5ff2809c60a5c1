/** Build-time changes to ZooKeeper's bytecode, where it offers no seam. Internal to Orca. */
@NullMarked
package dev.orca.server.patch;

import org.jspecify.annotations.NullMarked;
