package dev.orca.faults.campaign;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import dev.orca.faults.check.Check;
import dev.orca.faults.check.SequenceResult;
import dev.orca.faults.check.Tally;
import dev.orca.faults.check.Verdict;
import dev.orca.faults.cluster.Driver;
import dev.orca.faults.history.History;
import dev.orca.faults.report.Report;
import dev.orca.faults.schedule.Schedule;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs the sequences of a plan that its archive lacks, and keeps the report up to date after each.
 *
 * <p>Starting JVMs is most of the cost. A sequence ends with every server up, so the next takes over its ensemble.
 */
public final class Campaign {
    /** Bounds the data that each restart must load. */
    private static final int SEQUENCES_PER_ENSEMBLE = 20;

    private final Plan plan;
    private final Archive archive;
    private final PrintWriter progress;
    private @Nullable Ensemble ensemble;

    private Campaign(Plan plan, Archive archive, PrintWriter progress) {
        this.plan = plan;
        this.archive = archive;
        this.progress = progress;
    }

    public static Tally run(Plan plan, Archive archive, PrintWriter progress) throws IOException, InterruptedException {
        Campaign campaign = new Campaign(plan, archive, progress);
        try {
            return campaign.run();
        } finally {
            campaign.discardEnsemble();
        }
    }

    private Tally run() throws IOException, InterruptedException {
        Report report = new Report(plan.title(), plan.command());
        for (int number = 1; number <= plan.schedules().size(); number++) {
            Schedule schedule = plan.schedules().get(number - 1);
            Optional<History> saved = archive.find(number, plan.header(schedule));
            if (saved.isPresent()) {
                report.add(SequenceResult.judge(number, saved.get(), plan.checks()), saved.get());
            } else {
                runSequence(number, schedule, report);
            }
            report.write(archive.report());
        }
        return report.tally();
    }

    private void runSequence(int number, Schedule schedule, Report report) throws IOException, InterruptedException {
        progress.printf(Locale.ROOT, "[%d/%d] %s%n", number, plan.schedules().size(), schedule.text());
        progress.flush();
        if (ensemble == null) {
            ensemble = plan.setup().start(plan.schedules());
        }
        List<Server> servers = ensemble.servers();
        List<Long> logOffsets = servers.stream()
                .map(server -> server.logFile().toFile().length())
                .toList();
        History history = Driver.run(ensemble, plan.setup(), schedule, plan.workloads(), "/faults-" + number)
                .history(plan.header(schedule));
        SequenceResult result = SequenceResult.judge(number, history, plan.checks());
        archive.save(number, history);
        report.add(result, history);
        progress.printf(
                Locale.ROOT,
                "      %s: %d operations in %.1f s%n",
                result.headline(),
                history.operations().size(),
                history.lengthMicros() / 1e6);
        result.explanation().forEach(line -> progress.println("      " + line));
        progress.flush();

        boolean healthy = Check.AVAILABILITY.judge(history).verdict() == Verdict.PASS
                && Check.TREES.judge(history).verdict() == Verdict.PASS;
        if (!healthy || result.verdict() != Verdict.PASS) {
            for (int index = 0; index < servers.size(); index++) {
                archive.saveLog(number, servers.get(index), logOffsets.get(index));
            }
        }
        if (!healthy || number % SEQUENCES_PER_ENSEMBLE == 0) {
            discardEnsemble();
        }
    }

    private void discardEnsemble() {
        Ensemble old = ensemble;
        ensemble = null;
        if (old != null) {
            old.close();
        }
    }
}
