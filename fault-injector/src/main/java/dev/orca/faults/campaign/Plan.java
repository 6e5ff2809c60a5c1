package dev.orca.faults.campaign;

import dev.orca.faults.Names;
import dev.orca.faults.check.Check;
import dev.orca.faults.cluster.Setup;
import dev.orca.faults.history.History;
import dev.orca.faults.schedule.Schedule;
import dev.orca.faults.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * All that a campaign will do.
 *
 * @param command the command line that runs the same campaign again
 */
public record Plan(Setup setup, Set<Check> checks, Set<Workload> workloads, List<Schedule> schedules, String command) {
    public String title() {
        int witnesses = setup.lineup().witnesses();
        String among = witnesses == 1 ? ", of which one is a witness" : ", of which " + witnesses + " are witnesses";
        return setup.target().name() + " on " + setup.servers() + " servers" + (witnesses == 0 ? "" : among);
    }

    public static Set<Check> promisedBy(Setup setup) {
        Set<Check> checks = Check.promisedBy(setup.header("", List.of(), ""));
        if (!setup.answersQueries()) {
            checks.remove(Check.QUERIES);
        }
        return checks;
    }

    History.Header header(Schedule schedule) {
        return setup.header(
                schedule.text(),
                checks.stream().sorted().map(Names::of).toList(),
                command(setup, checks, workloads, List.of("--schedule", schedule.text())));
    }

    /** A command line for a POSIX shell. {@code source} holds the options that give the schedules. */
    public static String command(Setup setup, Set<Check> checks, Set<Workload> workloads, List<String> source) {
        List<String> words = new ArrayList<>(
                List.of("orca", "faults", "run", "--mode", setup.target().name()));
        words.addAll(List.of("--servers", Integer.toString(setup.servers())));
        if (!checks.equals(promisedBy(setup))) {
            words.addAll(List.of("--check", Names.join(checks.stream().sorted().toList(), ",")));
        }
        if (!workloads.equals(Aim.at(checks).workloads())) {
            words.addAll(
                    List.of("--workload", Names.join(workloads.stream().sorted().toList(), ",")));
        }
        words.addAll(setup.lineup().options());
        if (setup.kernelPowerCut()) {
            words.add("--kernel-power-cut");
        }
        setup.config().forEach(line -> words.addAll(List.of("--config", line)));
        words.addAll(source);
        return words.stream().map(Plan::quote).collect(Collectors.joining(" "));
    }

    private static String quote(String word) {
        return word.matches("[\\w.,:+=/-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
