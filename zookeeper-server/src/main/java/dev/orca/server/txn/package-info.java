/** Gives the core ZooKeeper's transactions and sessions: its checks of a write, and its way to apply one. Internal to Orca. */
@NullMarked
package dev.orca.server.txn;

import org.jspecify.annotations.NullMarked;
