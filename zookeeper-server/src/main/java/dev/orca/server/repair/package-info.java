/**
 * Keeps a damaged, emptied or diverged server out of elections, and heals it from the other servers. Internal to Orca.
 *
 * <p>A resync from the leader is not enough: if each server has lost a different record, nobody can be elected, yet
 * nothing is gone. So servers lend each other records and snapshots directly, over the election connections, which
 * exist without a leader and have the quorum's TLS and SASL.
 *
 * <p>The decisions are in {@code dev.orca.core.repair}. Here are the threads, the messages' codecs and the file calls.
 */
@NullMarked
package dev.orca.server.repair;

import org.jspecify.annotations.NullMarked;
