package dev.orca.bench.report;

import dev.orca.bench.result.Comparison;
import dev.orca.bench.result.Findings;
import dev.orca.bench.result.Load;
import dev.orca.bench.result.Machine;
import dev.orca.bench.result.Run;
import dev.orca.bench.result.Setup;
import java.util.ArrayList;
import java.util.List;

/** The sentences that go with a comparison's figures. */
final class Captions {
    static final String FAILED = "FAILED: ";

    private static final int TRUSTED_RUNS = 3;

    private Captions() {}

    static String setup(Setup setup) {
        List<String> parts = new ArrayList<>();
        Setup.Servers servers = setup.servers();
        if (servers == null) {
            parts.add("An existing ensemble");
        } else {
            parts.add(servers.count() + " servers" + (servers.down() > 0 ? " (" + servers.down() + " down)" : ""));
            if (servers.siteRoundTripMs() > 0) {
                parts.add("three sites " + servers.siteRoundTripMs() + " ms apart");
            }
            parts.add("fsync +" + servers.fsyncDelayMs() + " ms");
        }
        parts.add(setup.clients() + " clients");
        parts.add(Figures.count(setup.records()) + " records of " + Figures.count(setup.valueBytes()) + " bytes");
        if (setup.idleWatchers() > 0) {
            parts.add(Figures.count(setup.idleWatchers()) + " idle watchers");
        }
        return String.join(", ", parts);
    }

    static String environment(Comparison comparison) {
        Machine machine = comparison.machine();
        String text = machine.cores() + " cores, " + Figures.count(machine.memoryMb()) + " MB, " + machine.os() + ", "
                + machine.java() + ".";
        Setup.Servers servers = comparison.setup().servers();
        if (servers == null) {
            return "Driver: " + text;
        }
        return text + " Server JVMs: " + String.join(" ", servers.jvmOptions())
                + (servers.zooCfg().isEmpty() ? "" : ". zoo.cfg: " + String.join(" ", servers.zooCfg()));
    }

    /** What a reader should know before trusting the figures. */
    static List<String> notes(Comparison comparison) {
        List<String> notes = new ArrayList<>();
        for (Findings system : comparison.systems()) {
            String name = system.system();
            system.errors()
                    .forEach((cause, count) ->
                            notes.add(FAILED + name + " had " + Figures.count(count) + " errors: " + cause + "."));
            if (!system.warmUps().isEmpty() && !system.warmUps().get(0).settled()) {
                notes.add(name + " had not settled when its warm-up reached the limit, after "
                        + Math.round(system.warmUps().get(0).seconds()) + " s. See --warm-up.");
            }
            for (Load load : comparison.loads()) {
                List<Run> runs = system.runsOf(load);
                long missed = runs.stream().mapToLong(Run::missedInserts).sum();
                if (missed > 0) {
                    notes.add(name + ", " + load.label() + ": " + Figures.count(missed) + " of "
                            + Figures.count(
                                    runs.stream().mapToLong(Run::operations).sum())
                            + " operations did not find a record whose insert had been acknowledged.");
                }
                if (runs.stream().anyMatch(run -> run.opsPerSecond() < 0.9 * load.perSecond())) {
                    notes.add(name + " did not keep up with " + load.label() + ".");
                }
            }
        }
        if (comparison.systems().stream()
                .anyMatch(system -> comparison.loads().stream()
                        .anyMatch(load -> system.runsOf(load).size() < TRUSTED_RUNS))) {
            notes.add("Some figures rest on fewer than " + TRUSTED_RUNS + " runs.");
        }
        return notes;
    }
}
