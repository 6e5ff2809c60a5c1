/**
 * Pages, filters and indexes over a znode's children, after Replex (Tai et al., ATC 2016). Pure: it sees versions of the
 * tree, and has no thread, clock or ZooKeeper import. Internal to Orca.
 *
 * <p>An index that each write updated would tax every write, and would have to follow every truncation and reload. Here
 * an index belongs to some version of the children, and is moved on in the background. A query on any other version adds
 * the children that differ between the two, and checks each candidate against its own. So a stale index is only slower.
 */
@NullMarked
package dev.orca.query;

import org.jspecify.annotations.NullMarked;
