package dev.orca.faults.campaign;

import dev.orca.faults.check.SequenceResult;
import dev.orca.faults.check.Tally;
import dev.orca.faults.history.History;
import dev.orca.faults.report.Report;
import dev.orca.faults.schedule.Schedule;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs the sequences of a plan that its archive lacks, and keeps the report up to date after each. */
public final class Campaign {
    private final Plan plan;
    private final Archive archive;
    private final PrintWriter progress;
    private final Report report;
    private final Queue<Integer> missing = new ConcurrentLinkedQueue<>();

    private Campaign(Plan plan, Archive archive, PrintWriter progress) {
        this.plan = plan;
        this.archive = archive;
        this.progress = progress;
        report = new Report(plan.title(), plan.command());
    }

    public static Tally run(Plan plan, Archive archive, PrintWriter progress) throws IOException, InterruptedException {
        return run(plan, archive, progress, 1);
    }

    /** Each of the {@code jobs} has an ensemble of its own. */
    public static Tally run(Plan plan, Archive archive, PrintWriter progress, int jobs)
            throws IOException, InterruptedException {
        Campaign campaign = new Campaign(plan, archive, progress);
        campaign.judgeSaved();
        Jobs.run(Math.min(jobs, campaign.missing.size()), campaign::runMissing);
        return campaign.report.tally();
    }

    private void judgeSaved() throws IOException {
        for (int number = 1; number <= plan.schedules().size(); number++) {
            Optional<History> saved = archive.find(number, plan.header(schedule(number)));
            if (saved.isPresent()) {
                report.add(SequenceResult.judge(number, saved.get(), plan.checks()), saved.get());
            } else {
                missing.add(number);
            }
        }
        if (missing.size() < plan.schedules().size()) {
            report.write(archive.report());
        }
    }

    private void runMissing() throws IOException, InterruptedException {
        try (Rig rig = new Rig(plan, archive)) {
            for (Integer number = missing.poll(); number != null; number = missing.poll()) {
                announce(number);
                rig.run(number, schedule(number), this::record);
            }
        }
    }

    private Schedule schedule(int number) {
        return plan.schedules().get(number - 1);
    }

    private synchronized void announce(int number) {
        progress.printf(
                Locale.ROOT,
                "[%d/%d] %s%n",
                number,
                plan.schedules().size(),
                schedule(number).text());
        progress.flush();
    }

    private synchronized void record(SequenceResult result, History history) throws IOException {
        report.add(result, history);
        report.write(archive.report());
        progress.printf(
                Locale.ROOT,
                "      %s: %d operations in %.1f s (sequence %d)%n",
                result.headline(),
                history.operations().size(),
                history.lengthMicros() / 1e6,
                result.number());
        result.explanation().forEach(line -> progress.println("      " + line));
        progress.flush();
    }
}
