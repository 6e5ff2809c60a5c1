/** The binding for YCSB's own client. {@link dev.orca.bench.ycsb.ZooKeeperBinding} is meant for users. */
@NullMarked
package dev.orca.bench.ycsb;

import org.jspecify.annotations.NullMarked;
