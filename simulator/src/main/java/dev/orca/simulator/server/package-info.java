/**
 * The server's second host: its own replica, roles, storage and healer, on simulated threads and sockets. Internal to
 * Orca.
 *
 * <p>What is written here stands for ZooKeeper's parts that block: the peer's loop, the election and the acceptors.
 */
@NullMarked
package dev.orca.simulator.server;

import org.jspecify.annotations.NullMarked;
