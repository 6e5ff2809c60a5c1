/**
 * Makes a fuzzy snapshot and the transactions after it end in exactly the tree that they gave the first time. Internal
 * to Orca.
 *
 * <p>A snapshot is written while the tree changes. It holds its table of ACLs from the start, and each node as it was at
 * some later moment, which may be a later node of the same name. ZooKeeper replays over that by ignoring what fails.
 * After {@code delete /p; create /p; create /p/c} over a snapshot that shows the later {@code /p/c}, it keeps that child
 * and no longer lists it. It stops at a node whose ACL is newer than the table.
 *
 * <p>Transactions carry the values and versions that they set, so they need no rule but these:
 *
 * <ul>
 *   <li>A create or a delete first removes all that is at and below its path. Nothing else was there at the time, so
 *       later transactions made it, and make it again.
 *   <li>A transaction whose node or parent is missing does nothing to it. A later one deleted it.
 *   <li>A node whose ACL is not in the table is closed to everyone. A later transaction set that ACL, and sets it again.
 * </ul>
 *
 * <p>On an exact tree these rules change nothing, so they always hold and nobody has to know where the fuzzy part ends.
 * Nobody could: a learner stores the snapshot that it was sent under a zxid that its content may be ahead of.
 *
 * <p>One transaction says too little. A session's close that does not list its nodes cannot move the {@code pzxid} of a
 * parent whose child the snapshot already lacks. {@link dev.orca.server.replay.ReplayCheck} notices that.
 */
@NullMarked
package dev.orca.server.replay;

import org.jspecify.annotations.NullMarked;
