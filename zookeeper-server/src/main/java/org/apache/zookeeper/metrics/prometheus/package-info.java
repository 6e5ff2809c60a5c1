/** The class name that existing zoo.cfg files give as {@code metricsProvider.className}. */
@NullMarked
package org.apache.zookeeper.metrics.prometheus;

import org.jspecify.annotations.NullMarked;
