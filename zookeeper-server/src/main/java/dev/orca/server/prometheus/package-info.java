/**
 * Serves the server's metrics to Prometheus, under the names that ZooKeeper's own provider gives them. Recording takes
 * no lock and no queue; all other work happens during a scrape. Internal to Orca.
 */
@NullMarked
package dev.orca.server.prometheus;

import org.jspecify.annotations.NullMarked;
