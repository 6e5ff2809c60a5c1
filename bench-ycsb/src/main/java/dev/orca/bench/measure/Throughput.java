package dev.orca.bench.measure;

import dev.orca.bench.result.Run;
import dev.orca.bench.system.Cluster.ReadCounts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** The timed runs. The loads take turns, so that a slow spell of the machine spoils one run of each at most. */
public record Throughput(List<Task> tasks, int runs, Duration length) {
    private static final int UNTIMED_DIVISOR = 4;

    public void measure(Session session, boolean secondPass, Consumer<String> progress)
            throws IOException, InterruptedException {
        List<Run> timed = new ArrayList<>();
        for (int round = 1; round <= runs; round++) {
            for (Task task : tasks) {
                Run run = session.run(task, length, secondPass);
                timed.add(run);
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
        addHeldShares(session, timed.subList(timed.size() - tasks.size(), timed.size()));
        session.findings().runs().addAll(timed);
    }

    /** In an untimed round of its own: asking loads classes, and the servers then compile their hot paths anew. */
    private void addHeldShares(Session session, List<Run> lastRound) throws IOException, InterruptedException {
        Optional<ReadCounts> counts = session.cluster().readCounts();
        for (int i = 0; i < tasks.size() && counts.isPresent(); i++) {
            ReadCounts before = counts.get();
            session.run(tasks.get(i), length.dividedBy(UNTIMED_DIVISOR), false);
            counts = session.cluster().readCounts();
            if (counts.isPresent() && counts.get().reads() > before.reads()) {
                lastRound.set(i, lastRound.get(i).withHeldShare(counts.get().heldShareSince(before)));
            }
        }
    }
}
