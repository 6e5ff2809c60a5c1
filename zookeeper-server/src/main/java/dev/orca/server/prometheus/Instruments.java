package dev.orca.server.prometheus;

import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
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

/** Every metric of one server: ZooKeeper records into it, and Prometheus collects from it. Safe for any thread. */
final class Instruments extends Collector implements MetricsContext {
    private static final Logger LOG = LoggerFactory.getLogger(Instruments.class);
    private static final List<String> NONE = List.of();
    private static final List<String> KEY = List.of("key");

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

    @Override
    public List<MetricFamilySamples> collect() {
        long now = nanoTime.getAsLong();
        List<MetricFamilySamples> all = new ArrayList<>();
        gauges.forEach((name, gauge) -> add(all, name, Type.GAUGE, out -> out.add(plain(name, gauge.get()))));
        gaugeSets.forEach((name, set) -> add(
                all, name, Type.GAUGE, out -> set.values().forEach((key, value) -> out.add(keyed(name, key, value)))));
        counters.forEach((name, total) -> add(all, name, Type.COUNTER, out -> out.add(plain(name, total.get()))));
        counterSets.forEach((name, set) -> add(
                all, name, Type.COUNTER, out -> set.forEach((key, total) -> out.add(keyed(name, key, total.get())))));
        summaries.forEach((name, summary) ->
                add(all, name, Type.SUMMARY, out -> out.addAll(summary.samples(name, NONE, NONE, now))));
        summarySets.forEach((name, set) -> add(
                all,
                name,
                Type.SUMMARY,
                out -> set.forEach((key, summary) -> out.addAll(summary.samples(name, KEY, List.of(key), now)))));
        all.sort(Comparator.comparing(family -> family.name));
        return all;
    }

    private static void add(List<MetricFamilySamples> all, String name, Type type, Consumer<List<Sample>> sampler) {
        List<Sample> samples = new ArrayList<>();
        try {
            sampler.accept(samples);
        } catch (RuntimeException e) {
            // Gauges read a server that may be changing role, which is just when the others are wanted.
            LOG.debug("Leaving {} out of this scrape", name, e);
            return;
        }
        all.add(new MetricFamilySamples(name, type, name, samples));
    }

    private static Sample plain(String name, @Nullable Number value) {
        return new Sample(name, NONE, NONE, value == null ? 0 : value.doubleValue());
    }

    private static Sample keyed(String name, String key, @Nullable Number value) {
        return new Sample(name, KEY, List.of(key), value == null ? 0 : value.doubleValue());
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
    }
}
