package dev.orca.bench.measure;

import dev.orca.bench.result.Findings.SoakSample;
import dev.orca.bench.result.Run;
import dev.orca.bench.system.LocalZooKeeper;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.function.Consumer;

/** A long load on the same sessions. It pauses about once a minute to weigh the heap and purge old logs. */
public final class Soak {
    private static final int MIN_SAMPLES = 3;

    private Soak() {}

    public static void run(
            LocalZooKeeper servers, Session session, Task task, Duration length, Consumer<String> progress)
            throws IOException, InterruptedException {
        long samples = Math.max(MIN_SAMPLES, length.toMinutes());
        double seconds = 0;
        for (int sample = 1; sample <= samples; sample++) {
            Run run = session.run(task, length.dividedBy(samples), false);
            seconds += run.seconds();
            double heapMb = Collections.max(Footprint.heap(servers));
            session.findings().soak().add(new SoakSample(seconds, run.opsPerSecond(), heapMb));
            servers.purgeLogs();
            progress.accept(String.format(
                    Locale.ROOT,
                    "soak %d of %d: %,.0f ops/s, heap %.1f MB",
                    sample,
                    samples,
                    run.opsPerSecond(),
                    heapMb));
        }
    }
}
