/**
 * Puts the versioned tree of {@code dev.orca.tree} in the place of ZooKeeper's: it translates transactions, stats and
 * ACLs, fires watches, and decides what becomes of a tree that is damaged. Internal to Orca.
 */
@NullMarked
package dev.orca.server.tree;

import org.jspecify.annotations.NullMarked;
