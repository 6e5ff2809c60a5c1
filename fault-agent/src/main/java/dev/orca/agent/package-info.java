/**
 * The Java agent that slows and breaks a server's disk, clock and network. Internal to Orca.
 *
 * <p>It redirects call sites in ZooKeeper's and Orca's classes, and leaves the JDK, Netty and the logger alone. So it
 * treats upstream and Orca alike, and a server can still log that its disk is full. The process that controls the
 * faults shares a mapped {@link dev.orca.agent.ControlFile} with it.
 */
@NullMarked
package dev.orca.agent;

import org.jspecify.annotations.NullMarked;
