/**
 * Keeps ZooKeeper's logs and snapshots, in ZooKeeper's formats, so that they survive a power cut at any step and so
 * that damage is told apart from a write that never finished. Internal to Orca.
 *
 * <p>ZooKeeper's own classes will not do. Its log holds one lock across appends and fsync, it forces neither snapshots
 * nor truncations, and its reader takes a zeroed length for the end of a file and carries on with the next.
 *
 * <p>This package holds {@link Storage}, and what needs its lock or its tree. Each package beneath it uses only those
 * before it: {@code folder}, {@code run}, {@code log}, {@code snapshot}, {@code change}, {@code verify}.
 */
@NullMarked
package dev.orca.server.storage;

import org.jspecify.annotations.NullMarked;
