/** A small application of ZooKeeper's, to show how one is tested against faults. */
@NullMarked
package dev.orca.sample;

import org.jspecify.annotations.NullMarked;
