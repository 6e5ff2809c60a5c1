package dev.orca.faults.check;

import dev.orca.faults.Target;
import dev.orca.faults.history.History;
import dev.orca.faults.history.JobStages;
import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The lowest and the highest stage that a query may see each job in, by what the mode promises of reads. */
final class JobBounds {
    private static final int UNBORN = -1;

    /** For each job and stage, the write that asked for it. */
    private final Map<Long, NavigableMap<Integer, Operation>> writes = new HashMap<>();
    /** For each job and stage, the first answer after which no read may show an earlier stage. */
    private final Map<Long, NavigableMap<Integer, Operation>> proofs = new HashMap<>();

    JobBounds(History history, Target target) {
        for (Operation operation : history.operations()) {
            if (operation.kind() == Kind.JOB) {
                note(writes, operation.value(), operation);
                if (operation.ok() && target.promisesLinearizability()) {
                    note(proofs, operation.value(), operation);
                }
            } else if (operation.kind() == Kind.QUERY && operation.ok() && target.promisesMonotonicReads()) {
                operation.elements().forEach(job -> note(proofs, job, operation));
            }
        }
    }

    Optional<Violation> contradiction(Operation query) {
        Set<Long> shown = new HashSet<>(query.elements());
        Set<Long> jobs = new TreeSet<>(shown);
        jobs.addAll(writes.keySet());
        JobStages.steadyJobs().forEach(jobs::add);
        int stage = query.version();
        for (long job : jobs) {
            Optional<Operation> proof = latest(proofs, job, op -> op.endMicros() < query.startMicros());
            Optional<Operation> write = latest(writes, job, op -> op.startMicros() < query.endMicros());
            int first = job >= 1 && job <= JobStages.STEADY_JOBS ? JobStages.ofSteady(job) : UNBORN;
            int lowest = proof.map(Operation::version).orElse(first);
            int highest = write.map(Operation::version).orElse(first);
            if (shown.contains(job) && (stage < lowest || stage > highest)) {
                String summary = "a query shows job " + job + ", which was not in stage " + stage + " meanwhile";
                return Optional.of(Violation.of(summary, proof.orElse(query), query));
            }
            if (!shown.contains(job) && stage == lowest && stage == highest) {
                String summary = "a query lacks job " + job + ", which was in stage " + stage + " throughout";
                return Optional.of(Violation.of(summary, proof.orElse(query), query));
            }
        }
        return Optional.empty();
    }

    private static void note(Map<Long, NavigableMap<Integer, Operation>> jobs, long job, Operation operation) {
        jobs.computeIfAbsent(job, unused -> new TreeMap<>()).putIfAbsent(operation.version(), operation);
    }

    private static Optional<Operation> latest(
            Map<Long, NavigableMap<Integer, Operation>> jobs, long job, Predicate<Operation> inTime) {
        return Optional.ofNullable(jobs.get(job))
                .flatMap(stages ->
                        stages.descendingMap().values().stream().filter(inTime).findFirst());
    }
}
