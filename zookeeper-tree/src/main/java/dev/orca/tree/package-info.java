/**
 * The tree of znodes, as immutable versions that share what they have in common. Internal to Orca.
 *
 * <p>With one mutable tree, a reader needs the writer's lock, and a snapshot is a mix of many moments. Here one thread
 * applies committed transactions to a {@link dev.orca.tree.TreeWriter} and publishes a {@link dev.orca.tree.Tree},
 * which any thread may read for as long as it likes. What a writer does between two publications is a <em>burst</em>.
 * It copies a part of the tree when it first touches it, and then changes the copy in place.
 *
 * <p>A znode with no children and a small value is a single byte array, a {@code Cell}. Any other has a {@code Branch}
 * around its cell. The children of a znode are a B+ tree of {@code Page}s, ordered by their names' UTF-8 bytes, which is
 * the order of code points. Nothing recurses on the depth of a path.
 *
 * <p>Names, values, stats, ACLs, totals and sessions carry checksums. Whatever reads one checks it, the writer too, so
 * that damage never gains a valid checksum. A mismatch throws {@link dev.orca.tree.DamagedTreeException}. The JVM's own
 * references and object headers are beyond these checks.
 *
 * <p>Orca's snapshots are exact, but ZooKeeper's are fuzzy: each znode is as it was at some later moment, and may be a
 * later znode of the same name. {@code Rules} makes the log end in the right tree over those too. On an exact tree its
 * rules for that change nothing, so nobody has to know where the fuzzy part ends. Nobody could: a learner stores the
 * snapshot that it was sent under a zxid that its content may be ahead of.
 *
 * <p>Nothing here knows a thread, a clock, a file or ZooKeeper's classes.
 */
@NullMarked
package dev.orca.tree;

import org.jspecify.annotations.NullMarked;
