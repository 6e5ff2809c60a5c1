package dev.orca.bench.measure;

import dev.orca.bench.result.Findings;
import dev.orca.bench.result.Run;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Cycles through every workload until the JVMs have stopped compiling. Steady throughput alone would mislead: on few
 * cores it stays level for as long as the compilers take a constant share. It decides only where they cannot be seen.
 */
public final class WarmUp {
    private static final Duration CYCLE = Duration.ofSeconds(4);
    private static final double SETTLED_JIT_SHARE = 0.05;
    private static final double SETTLED_GAIN = 1.03;

    /** Compilation comes in waves, so one calm cycle proves little. */
    private static final int CALM_CYCLES = 3;

    private WarmUp() {}

    public static void run(Session session, List<Task> tasks, Duration limit, Consumer<String> progress)
            throws IOException, InterruptedException {
        List<Task> loops = tasks.stream().map(Task::closedLoop).distinct().toList();
        long cycles = (limit.toNanos() + CYCLE.toNanos() - 1) / CYCLE.toNanos();
        long start = System.nanoTime();
        double previousRate = 0;
        boolean settled = false;
        int calmCycles = 0;
        for (int cycle = 0; cycle < cycles && !settled; cycle++) {
            double rate = 0;
            double jitShare = 0;
            boolean compilersSeen = !session.cluster().pids().isEmpty();
            for (Task task : loops) {
                Run run = session.run(task, limit.dividedBy(cycles * loops.size()), false);
                Double share = run.jitShare();
                rate += run.opsPerSecond() / loops.size();
                jitShare += share == null ? 0 : share / loops.size();
                compilersSeen &= share != null;
            }
            boolean calm = compilersSeen ? jitShare <= SETTLED_JIT_SHARE : rate <= SETTLED_GAIN * previousRate;
            calmCycles = calm ? calmCycles + 1 : 0;
            settled = calmCycles >= CALM_CYCLES;
            previousRate = rate;
            progress.accept(String.format(Locale.ROOT, "warming up: %,.0f ops/s", rate)
                    + (compilersSeen ? ", JIT " + Math.round(100 * jitShare) + "% of CPU" : ""));
        }
        session.findings().warmUps().add(new Findings.WarmUp((System.nanoTime() - start) / 1e9, settled));
    }
}
