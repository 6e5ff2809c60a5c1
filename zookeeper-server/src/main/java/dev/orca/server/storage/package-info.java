/**
 * Keeps ZooKeeper's logs and snapshots, in ZooKeeper's formats, so that they survive a power cut at any step and so
 * that damage is told apart from a write that never finished. Internal to Orca.
 *
 * <p>ZooKeeper's own classes will not do. Its log holds one lock across appends and fsync, it forces neither snapshots
 * nor truncations, and its reader takes a zeroed length for the end of a file and carries on with the next.
 *
 * <p>This package holds {@link Storage}, and what needs its lock or its tree. Each package beneath it uses only those
 * before it: {@code folder}, {@code run}, {@code log}, {@code snapshot}, {@code change}, {@code verify}.
 *
 * <p>The disk is the {@link java.nio.file.FileSystem} of the paths that a storage is opened on. Nothing here makes a path
 * from text or opens a {@link java.io.File}, so another file system sees every call.
 */
@NullMarked
package dev.orca.server.storage;

import org.jspecify.annotations.NullMarked;
