package dev.orca.bench.scale;

import dev.orca.bench.emulator.Crowd;
import dev.orca.bench.emulator.Register;
import dev.orca.bench.report.ScaleReport;
import dev.orca.bench.result.Machine;
import dev.orca.bench.result.ScaleFindings;
import dev.orca.bench.result.ScaleRun;
import dev.orca.ensemble.EnsembleException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Carries out a plan: at each size, each lineup on servers of its own. */
public final class ScaleBench {
    private final ScalePlan plan;
    private final Consumer<String> progress;

    public ScaleBench(ScalePlan plan, Consumer<String> progress) {
        this.plan = plan;
        this.progress = progress;
    }

    public ScaleFindings run() throws IOException, InterruptedException {
        Machine machine = Machine.current();
        Cores cores = new Cores();
        List<ScaleRun> runs = new ArrayList<>();
        for (int size : plan.sizes()) {
            for (Lineup lineup : plan.lineups()) {
                progress.accept("starting " + lineup.name() + " with " + size + " observers");
                Consumer<ScaleRun> results = run -> {
                    progress.accept("  " + ScaleReport.line(run));
                    runs.add(run);
                };
                try {
                    measure(lineup, size, cores, results);
                } catch (IOException | EnsembleException e) {
                    if (Thread.interrupted()) {
                        throw new InterruptedException();
                    }
                    results.accept(
                            ScaleRun.brokenOff(lineup.name(), size, "broke off outside the cases: " + e.getMessage()));
                }
            }
        }
        return new ScaleFindings(ScaleFindings.FORMAT, machine, setup(machine, cores), runs);
    }

    private void measure(Lineup lineup, int size, Cores cores, Consumer<ScaleRun> results)
            throws IOException, InterruptedException {
        try (cores;
                Voters voters = Voters.start(lineup, plan, cores, size, 0, Voters.USUAL_TICK)) {
            cores.pinEmulator();
            Register register = new Register();
            new Rehearsal(plan, lineup, voters, register).run(size);
            try (Crowd crowd = new Crowd(voters.venue(), size, cores.emulator().size(), register);
                    Trial trial = new Trial(plan, lineup, size, voters, register, crowd)) {
                trial.run(results);
            }
        }
    }

    private List<String> setup(Machine machine, Cores cores) {
        String modes = plan.lineups().stream()
                .flatMap(lineup -> lineup.flavor().mode().stream())
                .findFirst()
                .map(mode -> "Orca in " + mode.name() + ". ")
                .orElse("");
        return List.of(
                machine.cores() + " cores, " + machine.os() + ", " + machine.java(),
                Voters.COUNT + " voters share cores " + cores.voters() + ", and the emulator has " + cores.emulator(),
                modes + plan.sessionsEach() + " sessions on each observer. " + plan.writesPerSecond()
                        + " writes a second of " + Register.VALUE_BYTES + " bytes; " + plan.readsPerSecond()
                        + " reads a second on each observer");
    }
}
