package org.apache.zookeeper.metrics.prometheus;

import dev.orca.server.prometheus.PrometheusProvider;

/** Orca's Prometheus provider, under the name of ZooKeeper's. */
public final class PrometheusMetricsProvider extends PrometheusProvider {}
