package dev.orca.bench.measure;

import dev.orca.bench.load.Workload;
import dev.orca.bench.result.Load;

/** A load together with the workload that it names. */
public record Task(Workload workload, Load load) {
    /** The same operations in a closed loop. */
    Task closedLoop() {
        return load.closedLoop() ? this : new Task(workload, new Load(load.workload(), load.readFirst(), 1, 0));
    }
}
