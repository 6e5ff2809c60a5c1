package dev.orca.server.prometheus;

import io.prometheus.metrics.model.snapshots.Exemplars;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.Quantiles;
import io.prometheus.metrics.model.snapshots.SummarySnapshot.SummaryDataPointSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.apache.zookeeper.metrics.MetricsContext.DetailLevel;
import org.apache.zookeeper.metrics.Summary;

/** A count and a sum since the start, and quantiles of the last two windows. Any thread may add. */
final class RecentSummary implements Summary {
    static final Duration WINDOW = Duration.ofMinutes(1);

    /** Good to about 6%, in 128 bytes for each power of two. */
    private static final int SIGNIFICANT_DIGITS = 1;

    private static final long MAX_RECORDED = 1L << 40;

    private final Recorder recorder = new Recorder(SIGNIFICANT_DIGITS);
    private final LongAdder sum = new LongAdder();
    private final List<Double> quantiles;

    // Guarded by this, and touched only by scrapes.
    private Histogram previous = new Histogram(SIGNIFICANT_DIGITS);
    private Histogram current = new Histogram(SIGNIFICANT_DIGITS);
    private long windowStartNanos;
    private long count;

    RecentSummary(DetailLevel detail, long nowNanos) {
        quantiles = detail == DetailLevel.ADVANCED ? List.of(0.5, 0.9, 0.99) : List.of(0.5);
        windowStartNanos = nowNanos;
    }

    @Override
    public void add(long value) {
        sum.add(value);
        // A latency between two machines' clocks can be negative.
        recorder.recordValue(Math.max(0, Math.min(value, MAX_RECORDED)));
    }

    synchronized SummaryDataPointSnapshot point(Labels labels, long nowNanos) {
        if (nowNanos - windowStartNanos >= WINDOW.toNanos()) {
            previous = current;
            current = new Histogram(SIGNIFICANT_DIGITS);
            windowStartNanos = nowNanos;
        }
        Histogram sinceLastScrape = recorder.getIntervalHistogram();
        count += sinceLastScrape.getTotalCount();
        current.add(sinceLastScrape);
        Histogram recent = previous.copy();
        recent.add(current);

        Quantiles.Builder values = Quantiles.builder();
        for (double quantile : quantiles) {
            values.quantile(
                    quantile,
                    recent.getTotalCount() == 0 ? Double.NaN : (double) recent.getValueAtPercentile(100 * quantile));
        }
        return new SummaryDataPointSnapshot(count, sum.doubleValue(), values.build(), labels, Exemplars.EMPTY, 0);
    }
}
