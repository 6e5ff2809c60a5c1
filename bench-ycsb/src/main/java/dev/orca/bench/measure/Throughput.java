package dev.orca.bench.measure;

import dev.orca.bench.result.Run;
import dev.orca.bench.system.Cluster.ReadCounts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** The timed runs. The loads take turns, so that a slow spell of the machine spoils one run of each at most. */
public record Throughput(List<Task> tasks, int runs, Duration length) {
    public void measure(Session session, boolean secondPass, Consumer<String> progress)
            throws IOException, InterruptedException {
        for (int round = 1; round <= runs; round++) {
            // Asking for these costs the servers CPU and makes them compile, so it waits until the last round.
            Optional<ReadCounts> counts = round == runs ? session.cluster().readCounts() : Optional.empty();
            for (Task task : tasks) {
                Run run = session.run(task, length, secondPass);
                if (counts.isPresent()) {
                    ReadCounts before = counts.get();
                    counts = session.cluster().readCounts();
                    if (counts.isPresent() && counts.get().reads() > before.reads()) {
                        run = run.withHeldShare(counts.get().heldShareSince(before));
                    }
                }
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
