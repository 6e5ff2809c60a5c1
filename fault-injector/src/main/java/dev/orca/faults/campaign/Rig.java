package dev.orca.faults.campaign;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import dev.orca.faults.check.Check;
import dev.orca.faults.check.SequenceResult;
import dev.orca.faults.check.Verdict;
import dev.orca.faults.cluster.Driver;
import dev.orca.faults.history.History;
import dev.orca.faults.schedule.Schedule;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs, judges and saves one sequence after another.
 *
 * <p>Starting JVMs is most of the cost. A sequence ends with every server up, so the next takes over its ensemble.
 */
final class Rig implements AutoCloseable {
    /** Bounds the data that each restart must load. */
    private static final int SEQUENCES_PER_ENSEMBLE = 10;

    interface Listener {
        void ended(SequenceResult result, History history) throws IOException;
    }

    private final Plan plan;
    private final Archive archive;
    private @Nullable Ensemble ensemble;
    private int uses;

    Rig(Plan plan, Archive archive) {
        this.plan = plan;
        this.archive = archive;
    }

    void run(int number, Schedule schedule, Listener listener) throws IOException, InterruptedException {
        if (ensemble == null) {
            ensemble = plan.setup().start(plan.schedules(), plan.workloads());
            uses = 0;
        }
        List<Server> servers = ensemble.servers();
        List<Long> logOffsets = servers.stream()
                .map(server -> server.logFile().toFile().length())
                .toList();
        History.Header header = plan.header(schedule);
        History history = Driver.run(
                        ensemble,
                        plan.setup(),
                        schedule,
                        plan.workloads(),
                        "/faults-" + number,
                        sofar -> owesNothing(sofar.history(header)))
                .history(header);
        SequenceResult result = SequenceResult.judge(number, history, plan.checks());
        archive.save(number, history);

        boolean healthy = Check.AVAILABILITY.judge(history).verdict() == Verdict.PASS
                && Check.TREES.judge(history).verdict() == Verdict.PASS
                && Check.SNAPSHOTS.judge(history).verdict() != Verdict.VIOLATION;
        if (!healthy || result.verdict() != Verdict.PASS) {
            for (int index = 0; index < servers.size(); index++) {
                archive.saveLog(number, servers.get(index), logOffsets.get(index));
            }
        }
        listener.ended(result, history);
        uses++;
        if (!healthy || uses == SEQUENCES_PER_ENSEMBLE || plan.setup().lineup().upgrade()) {
            close();
        }
    }

    private boolean owesNothing(History history) {
        return plan.checks().stream().allMatch(check -> check.owed(history).isEmpty());
    }

    @Override
    public void close() {
        Ensemble old = ensemble;
        ensemble = null;
        if (old != null) {
            old.close();
        }
    }
}
