/** What the server's classes and ZooKeeper's call here, in the place of the machine. Internal to Orca. */
@NullMarked
package dev.orca.simulator.standin;

import org.jspecify.annotations.NullMarked;
