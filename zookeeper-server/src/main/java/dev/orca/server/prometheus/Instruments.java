package dev.orca.server.prometheus;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import io.prometheus.metrics.model.snapshots.SummarySnapshot.SummaryDataPointSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.zookeeper.metrics.Counter;
import org.apache.zookeeper.metrics.CounterSet;
import org.apache.zookeeper.metrics.Gauge;
import org.apache.zookeeper.metrics.GaugeSet;
import org.apache.zookeeper.metrics.MetricsContext;
import org.apache.zookeeper.metrics.Summary;
import org.apache.zookeeper.metrics.SummarySet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every metric of one server: ZooKeeper records into it, and each scrape reads it. Safe for any thread. */
final class Instruments implements MetricsContext {
    private static final Logger LOG = LoggerFactory.getLogger(Instruments.class);

    private final Map<String, Gauge> gauges = new ConcurrentHashMap<>();
    private final Map<String, GaugeSet> gaugeSets = new ConcurrentHashMap<>();
    private final Map<String, Total> counters = new ConcurrentHashMap<>();
    private final Map<String, Keyed<Total>> counterSets = new ConcurrentHashMap<>();
    private final Map<String, RecentSummary> summaries = new ConcurrentHashMap<>();
    private final Map<String, Keyed<RecentSummary>> summarySets = new ConcurrentHashMap<>();
    private final LongSupplier nanoTime;

    Instruments(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    @Override
    public MetricsContext getContext(String name) {
        return this;
    }

    @Override
    public Counter getCounter(String name) {
        return counters.computeIfAbsent(name, unused -> new Total());
    }

    @Override
    public CounterSet getCounterSet(String name) {
        Keyed<Total> set = counterSets.computeIfAbsent(name, unused -> new Keyed<>(Total::new));
        return (key, delta) -> set.get(key).add(delta);
    }

    @Override
    public Summary getSummary(String name, DetailLevel detail) {
        return summaries.computeIfAbsent(name, unused -> new RecentSummary(detail, nanoTime.getAsLong()));
    }

    @Override
    public SummarySet getSummarySet(String name, DetailLevel detail) {
        Keyed<RecentSummary> set = summarySets.computeIfAbsent(
                name, unused -> new Keyed<>(() -> new RecentSummary(detail, nanoTime.getAsLong())));
        return (key, value) -> set.get(key).add(value);
    }

    @Override
    public void registerGauge(String name, Gauge gauge) {
        gauges.put(name, gauge);
    }

    @Override
    public void unregisterGauge(String name) {
        gauges.remove(name);
    }

    @Override
    public void registerGaugeSet(String name, GaugeSet gaugeSet) {
        gaugeSets.put(name, gaugeSet);
    }

    @Override
    public void unregisterGaugeSet(String name) {
        gaugeSets.remove(name);
    }

    void addTo(Scrape scrape) {
        long now = nanoTime.getAsLong();
        gauges.forEach((name, gauge) -> addGauge(scrape, name, out -> out.add(level(Labels.EMPTY, gauge.get()))));
        gaugeSets.forEach((name, set) ->
                addGauge(scrape, name, out -> set.values().forEach((key, value) -> out.add(level(keyed(key), value)))));
        counters.forEach((name, total) -> addCounter(scrape, name, out -> out.add(total.point(Labels.EMPTY))));
        counterSets.forEach((name, set) ->
                addCounter(scrape, name, out -> set.forEach((key, total) -> out.add(total.point(keyed(key))))));
        summaries.forEach((name, summary) ->
                addSummary(scrape, name, out -> out.add(summary.point(Labels.EMPTY, now))));
        summarySets.forEach((name, set) -> addSummary(
                scrape, name, out -> set.forEach((key, summary) -> out.add(summary.point(keyed(key), now)))));
    }

    private static void addGauge(Scrape scrape, String name, Consumer<List<GaugeDataPointSnapshot>> sampler) {
        add(scrape, name, sampler, GaugeSnapshot::new);
    }

    private static void addCounter(Scrape scrape, String name, Consumer<List<CounterDataPointSnapshot>> sampler) {
        add(scrape, name, sampler, CounterSnapshot::new);
    }

    private static void addSummary(Scrape scrape, String name, Consumer<List<SummaryDataPointSnapshot>> sampler) {
        add(scrape, name, sampler, SummarySnapshot::new);
    }

    private static <P> void add(
            Scrape scrape,
            String name,
            Consumer<List<P>> sampler,
            BiFunction<MetricMetadata, List<P>, MetricSnapshot> family) {
        List<P> points = new ArrayList<>();
        try {
            sampler.accept(points);
            scrape.add(name, family.apply(new MetricMetadata(name, name), points));
        } catch (RuntimeException e) {
            // Gauges read a server that may be changing role, which is just when the others are wanted.
            LOG.debug("Leaving {} out of this scrape", name, e);
        }
    }

    private static Labels keyed(String key) {
        return Labels.of("key", key);
    }

    private static GaugeDataPointSnapshot level(Labels labels, @Nullable Number value) {
        return new GaugeDataPointSnapshot(value == null ? 0 : value.doubleValue(), labels, null);
    }

    private static final class Total implements Counter {
        private final LongAdder sum = new LongAdder();

        @Override
        public void add(long delta) {
            sum.add(delta);
        }

        @Override
        public long get() {
            return sum.sum();
        }

        CounterDataPointSnapshot point(Labels labels) {
            return new CounterDataPointSnapshot(sum.doubleValue(), labels, null, 0);
        }
    }
}
