/**
 * Judges a schedule. Internal to Orca.
 *
 * <p>It sees the order in which leaders propose requests, and what clients are told. From those a plain model of
 * ZooKeeper says what each tree and each reply must be. What was promised comes from the replies, and never from the
 * indexes that are being judged.
 */
@NullMarked
package dev.orca.simulator.check;

import org.jspecify.annotations.NullMarked;
