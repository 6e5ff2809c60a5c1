package dev.orca.ensemble;

import java.time.Duration;
import java.util.Set;

/**
 * What the servers of one ensemble share.
 *
 * @param timeout the limit on each wait
 */
record Site(Guardian guardian, Launcher launcher, Set<Fault> allowed, Duration timeout) {}
