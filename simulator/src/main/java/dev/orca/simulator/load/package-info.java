/**
 * Loads the server's classes and ZooKeeper's a second time, with some of their calls led elsewhere. Internal to Orca.
 *
 * <p>Passing a clock and a source of chance down would not reach into ZooKeeper's jar, and a planted bug would need a
 * switch in the server.
 */
@NullMarked
package dev.orca.simulator.load;

import org.jspecify.annotations.NullMarked;
