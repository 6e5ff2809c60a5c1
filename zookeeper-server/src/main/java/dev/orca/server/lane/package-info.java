/** Runs each client loop's lane of the core, and lets ZooKeeper make the replies there. Internal to Orca. */
@NullMarked
package dev.orca.server.lane;

import org.jspecify.annotations.NullMarked;
