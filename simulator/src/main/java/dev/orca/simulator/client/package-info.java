/** Clients that speak ZooKeeper's wire protocol, and keep sessions and watches as its Java client does. Internal to Orca. */
@NullMarked
package dev.orca.simulator.client;

import org.jspecify.annotations.NullMarked;
