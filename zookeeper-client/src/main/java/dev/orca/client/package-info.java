/**
 * Durability choices for applications, over ZooKeeper's own client. Start with {@link dev.orca.client.OrcaClient}.
 *
 * <p>No application needs this library to use Orca. It is for those that run a {@code cad} mode, in which a plain
 * write that nobody has read can be lost, and for those that must be sure of the mode.
 */
@NullMarked
package dev.orca.client;

import org.jspecify.annotations.NullMarked;
