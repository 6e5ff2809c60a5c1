package dev.orca.server.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.SummarySnapshot.SummaryDataPointSnapshot;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.zookeeper.metrics.CounterSet;
import org.apache.zookeeper.metrics.MetricsContext;
import org.apache.zookeeper.metrics.MetricsContext.DetailLevel;
import org.apache.zookeeper.metrics.impl.MetricsProviderBootstrap;
import org.apache.zookeeper.server.ServerMetrics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PrometheusProviderTest {
    private PrometheusProvider provider;
    private MetricsContext metrics;

    @BeforeEach
    void startUnderZooKeepersName() throws Exception {
        Properties settings = new Properties();
        settings.putAll(Map.of("httpHost", "127.0.0.1", "httpPort", "0"));
        provider = (PrometheusProvider) MetricsProviderBootstrap.startMetricsProvider(
                "org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider", settings);
        metrics = provider.getRootContext();
    }

    @AfterEach
    void stop() {
        ServerMetrics.metricsProviderInitialized(ServerMetrics.DEFAULT_METRICS_FOR_TESTS.getMetricsProvider());
        provider.stop();
    }

    @Test
    void zooKeepersMetricsKeepTheirNames() throws IOException {
        ServerMetrics.metricsProviderInitialized(provider);
        ServerMetrics.getMetrics().COMMIT_COUNT.add(3);
        ServerMetrics.getMetrics().READ_LATENCY.add(7);
        ServerMetrics.getMetrics().WRITE_PER_NAMESPACE.add("a\"b", 20);

        assertThat(scrape())
                .contains(
                        "# TYPE commit_count counter",
                        "commit_count 3.0",
                        "readlatency{quantile=\"0.99\"} 7.0",
                        "readlatency_count 1",
                        "write_per_namespace_sum{key=\"a\\\"b\"} 20.0")
                .noneMatch(line -> line.contains("commit_count_total"));
    }

    @Test
    void theJvmsMetricsKeepTheirNamesAndTypes() throws IOException {
        assertThat(scrape())
                .filteredOn(line -> line.startsWith("# TYPE "))
                .map(line -> line.substring("# TYPE ".length()))
                // The first has no sample before a collection, and the others are Linux's.
                .filteredOn(
                        type -> !type.matches("jvm_memory_pool_allocated_bytes_total counter|process_.*_bytes gauge"))
                .containsExactlyInAnyOrder(
                        "jvm_buffer_pool_capacity_bytes gauge",
                        "jvm_buffer_pool_used_buffers gauge",
                        "jvm_buffer_pool_used_bytes gauge",
                        "jvm_classes_loaded gauge",
                        "jvm_classes_loaded_total counter",
                        "jvm_classes_unloaded_total counter",
                        "jvm_gc_collection_seconds summary",
                        "jvm_info gauge",
                        "jvm_memory_bytes_committed gauge",
                        "jvm_memory_bytes_init gauge",
                        "jvm_memory_bytes_max gauge",
                        "jvm_memory_bytes_used gauge",
                        "jvm_memory_pool_bytes_committed gauge",
                        "jvm_memory_pool_bytes_init gauge",
                        "jvm_memory_pool_bytes_max gauge",
                        "jvm_memory_pool_bytes_used gauge",
                        "jvm_threads_current gauge",
                        "jvm_threads_daemon gauge",
                        "jvm_threads_deadlocked gauge",
                        "jvm_threads_deadlocked_monitor gauge",
                        "jvm_threads_peak gauge",
                        "jvm_threads_started_total counter",
                        "jvm_threads_state gauge",
                        "process_cpu_seconds_total counter",
                        "process_max_fds gauge",
                        "process_open_fds gauge",
                        "process_start_time_seconds gauge");
    }

    @Test
    void aNameWithOneOfPrometheusSuffixesStaysAsItIs() throws IOException {
        metrics.getCounter("a_total").inc();
        metrics.getCounterSet("b").inc("b_total");
        metrics.registerGauge("c_total", () -> 2);
        metrics.registerGauge("d_info", () -> Double.POSITIVE_INFINITY);

        assertThat(scrape()).contains("a_total 1.0", "b{key=\"b_total\"} 1.0", "c_total 2.0", "d_info +Inf");
        assertThat(dump()).containsEntry("a_total", 1L).containsEntry("d_info", Double.POSITIVE_INFINITY);
    }

    @Test
    void scrapersThatStallHoldUpNoOther() throws IOException {
        // More than the sockets hold.
        metrics.registerGauge("long_" + "n".repeat(2 << 20), () -> 1);
        List<Socket> stalled = new ArrayList<>();
        try {
            for (int i = 0; i < 8; i++) {
                stalled.add(sent("GET /metrics HTTP/1.1\r\nHost: h\r\n"));
                stalled.add(sent("POST /metrics?name[]=none HTTP/1.1\r\nHost: h\r\nContent-Length: 9\r\n"
                        + "Content-Type: application/x-www-form-urlencoded\r\n\r\na="));
                stalled.add(sent("GET /metrics HTTP/1.1\r\nHost: h\r\n\r\n"));
            }

            assertThat(scrape("?name[]=jvm_threads_current"))
                    .hasSize(3)
                    .allMatch(line -> line.contains("jvm_threads_current"));
        } finally {
            IOUtils.closeQuietly(stalled.toArray(Socket[]::new));
        }
    }

    @Test
    void aScrapeIsCompressedOnRequest() throws IOException {
        URLConnection http = open("");
        http.setRequestProperty("Accept-Encoding", "gzip");
        try (InputStream in = new GZIPInputStream(http.getInputStream())) {
            assertThat(new String(in.readAllBytes(), UTF_8)).contains("jvm_memory_bytes_used");
        }
    }

    @Test
    void aFailingGaugeSpoilsNoOther() throws IOException {
        metrics.registerGauge("leader_uptime", () -> {
            throw new IllegalStateException("no longer the leader");
        });
        metrics.registerGauge("orca_durable_zxid", () -> 0x500000001L);

        assertThat(scrape()).noneMatch(line -> line.contains("leader_uptime"));
        assertThat(dump()).containsEntry("orca_durable_zxid", 0x500000001L);
    }

    @Test
    void keysPastTheLimitShareOneSeries() {
        CounterSet set = metrics.getCounterSet("errors");
        for (int i = 0; i < Keyed.MAX_KEYS + 50; i++) {
            set.inc("node" + i);
        }
        set.inc("node0");

        assertThat(dump()).containsEntry("errors{key=\"/other\"}", 50L).containsEntry("errors{key=\"node0\"}", 2L);
    }

    @Test
    void quantilesForgetAndTotalsDoNot() {
        long window = RecentSummary.WINDOW.toNanos();
        RecentSummary summary = new RecentSummary(DetailLevel.ADVANCED, 0);
        LongStream.rangeClosed(1, 1000).forEach(summary::add);

        assertThat(values(summary, 0).get(0)).isCloseTo(500, withinPercentage(7));
        assertThat(values(summary, window).get(2)).isCloseTo(990, withinPercentage(7));
        summary.add(-4);
        assertThat(values(summary, 2 * window)).containsExactly(0.0, 0.0, 0.0, 1001.0, 500_496.0);
    }

    private static List<Double> values(RecentSummary summary, long nowNanos) {
        SummaryDataPointSnapshot point = summary.point(Labels.EMPTY, nowNanos);
        List<Double> values = new ArrayList<>();
        point.getQuantiles().forEach(quantile -> values.add(quantile.getValue()));
        values.addAll(List.of((double) point.getCount(), point.getSum()));
        return values;
    }

    private Map<String, Object> dump() {
        Map<String, Object> values = new HashMap<>();
        provider.dump(values::put);
        return values;
    }

    private List<String> scrape() throws IOException {
        return scrape("");
    }

    private List<String> scrape(String query) throws IOException {
        try (InputStream in = open(query).getInputStream()) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        }
    }

    private URLConnection open(String query) throws IOException {
        URLConnection http = URI.create("http://127.0.0.1:" + provider.port() + "/metrics" + query)
                .toURL()
                .openConnection();
        // Less than it takes the server to give up on a scraper.
        http.setReadTimeout(9_000);
        return http;
    }

    private Socket sent(String request) throws IOException {
        Socket socket = new Socket("127.0.0.1", provider.port());
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }
}
