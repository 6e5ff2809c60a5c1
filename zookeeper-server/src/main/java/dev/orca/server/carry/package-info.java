/**
 * Keeps clients' connections open through a handover. ZooKeeper binds each to one role's server object, and a client
 * that loses its connection fails its requests and sleeps for up to a second.
 *
 * <p>A connection is <em>held</em> in the old role, <em>carried</em> between roles, and <em>claimed</em> in the next.
 * The core decides which go on. Whatever is in doubt closes the connection, as the end of a role does. Internal to Orca.
 */
@NullMarked
package dev.orca.server.carry;

import org.jspecify.annotations.NullMarked;
