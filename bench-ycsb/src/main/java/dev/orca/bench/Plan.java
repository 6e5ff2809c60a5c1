package dev.orca.bench;

import dev.orca.bench.measure.Task;
import dev.orca.bench.measure.Throughput;
import dev.orca.bench.result.Setup;
import dev.orca.bench.system.Contender;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * One comparison to make, from options that have been checked.
 *
 * @param contenders baselines first
 * @param clustersAtOnce how many clusters fit into this machine's memory
 */
record Plan(
        Setup setup,
        List<Contender> contenders,
        Set<Measure> measures,
        Throughput throughput,
        Duration warmUp,
        Duration idle,
        Duration soak,
        long clustersAtOnce) {

    boolean wants(Measure measure) {
        return measures.contains(measure);
    }

    boolean timesAClosedLoop() {
        return wants(Measure.THROUGHPUT)
                && throughput.tasks().stream().anyMatch(task -> task.load().closedLoop());
    }

    /** For measurements that drive one load only. */
    Task firstTask() {
        return throughput.tasks().get(0);
    }
}
