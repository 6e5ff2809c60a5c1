package dev.orca.bench.measure;

import dev.orca.bench.result.Run;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The timed runs. The loads take turns, so that a slow spell of the machine spoils one run of each at most. */
public record Throughput(List<Task> tasks, int runs, Duration length) {
    public void measure(Session session, boolean secondPass, Consumer<String> progress)
            throws IOException, InterruptedException {
        for (int round = 1; round <= runs; round++) {
            for (Task task : tasks) {
                Run run = session.run(task, length, secondPass);
                session.findings().runs().add(run);
                progress.accept(String.format(
                        Locale.ROOT,
                        "run %d of %d, %s: %,.0f ops/s, p99 %.1f ms%s",
                        round,
                        runs,
                        task.load().label(),
                        run.opsPerSecond(),
                        run.latency().p99Ms(),
                        run.errors().isEmpty() ? "" : ", errors " + run.errors()));
            }
        }
    }
}
