package dev.orca.server.prometheus;

import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmClassLoadingMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryPoolAllocationMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmRuntimeInfoMetric;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.regex.Pattern;

/** The JVM's metrics that ZooKeeper's provider has, under the names of its older Prometheus client. */
final class JvmInstruments {
    private static final Pattern NEWER =
            Pattern.compile("jvm_memory_(pool_collection_.*|objects_pending_finalization)");
    private static final Pattern MEMORY = Pattern.compile("(jvm_memory(?:_pool)?)_(used|committed|max|init)_bytes");

    private final PrometheusRegistry registry = new PrometheusRegistry();

    JvmInstruments() {
        JvmBufferPoolMetrics.builder().register(registry);
        JvmClassLoadingMetrics.builder().register(registry);
        JvmGarbageCollectorMetrics.builder().register(registry);
        JvmMemoryMetrics.builder().register(registry);
        JvmMemoryPoolAllocationMetrics.builder().register(registry);
        JvmRuntimeInfoMetric.builder().register(registry);
        JvmThreadsMetrics.builder().register(registry);
        ProcessMetrics.builder().register(registry);
    }

    void addTo(Scrape scrape) {
        for (MetricSnapshot family : registry.scrape()) {
            String name = family.getMetadata().getPrometheusName();
            if (!NEWER.matcher(name).matches()) {
                scrape.add(family instanceof CounterSnapshot ? name + "_total" : olderName(name), family);
            }
        }
    }

    private static String olderName(String name) {
        return switch (name) {
            case "jvm_classes_currently_loaded" -> "jvm_classes_loaded";
            case "jvm_runtime" -> "jvm_info";
            default -> MEMORY.matcher(name).replaceFirst("$1_bytes_$2");
        };
    }
}
