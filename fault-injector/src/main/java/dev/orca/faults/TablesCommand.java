package dev.orca.faults;

import dev.orca.faults.campaign.Archive;
import dev.orca.faults.campaign.Campaign;
import dev.orca.faults.campaign.PaperTable;
import dev.orca.faults.campaign.Plan;
import dev.orca.faults.check.Tally;
import dev.orca.faults.cluster.Lineup;
import dev.orca.faults.cluster.Setup;
import dev.orca.faults.schedule.Layout;
import dev.orca.faults.schedule.ScheduleGenerator;
import dev.orca.faults.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code orca faults tables}. */
@Command(
        name = "tables",
        description = {
            "Repeats the fault experiments of the CAD and SAUCR papers, and prints them as Markdown.",
            "Sequences that the folder already holds are judged again, not run again. Exits 1 if Orca breaks a promise."
        },
        sortOptions = false)
final class TablesCommand extends Subcommand {
    @Option(
            names = "--sequences",
            paramLabel = "N",
            description = "For each five-server row (default: ${DEFAULT-VALUE}).")
    int sequences = 100;

    @Option(
            names = "--seven",
            paramLabel = "N",
            description = "For each seven-server row; 0 leaves them out (default: ${DEFAULT-VALUE}).")
    int sevenServerSequences = 25;

    @Option(
            names = "--applications",
            paramLabel = "N",
            description = "For each row of the applications' table (default: as --sequences).")
    @Nullable
    Integer applicationSequences;

    @Option(
            names = "--table",
            split = ",",
            paramLabel = "TABLE",
            description = "reads, durability, applications (default: all).")
    List<String> tableNames = new ArrayList<>();

    @Option(names = "--mode", split = ",", paramLabel = "MODE", description = "Only the rows of these modes.")
    List<String> modes = new ArrayList<>();

    @Option(names = "--seed", paramLabel = "S", description = "Default: ${DEFAULT-VALUE}.")
    long seed = 1;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Holds a folder for each row (default: ${DEFAULT-VALUE}).")
    Path folder = Path.of("faults-tables");

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Override
    int execute() throws IOException, InterruptedException {
        inRange("--sequences", sequences, 0, MAX_SEQUENCES);
        inRange("--seven", sevenServerSequences, 0, MAX_SEQUENCES);
        inRange("--applications", count(PaperTable.APPLICATIONS), 0, MAX_SEQUENCES);
        List<Target> targets = modes.stream().map(Target::parse).toList();
        List<String> markdown = new ArrayList<>();
        boolean promisesHeld = true;
        for (PaperTable table : chosen(PaperTable.class, "table", tableNames, EnumSet.allOf(PaperTable.class))) {
            List<String> lines = new ArrayList<>();
            for (PaperTable.Row row : table.rows()) {
                int count = row.servers() == 7 ? sevenServerSequences : count(table);
                if (count > 0 && (targets.isEmpty() || targets.contains(row.target()))) {
                    Plan plan = plan(row, count);
                    err().println(plan.command());
                    Tally tally = Campaign.run(
                            plan, Archive.create(folder.resolve(row.folderName())), err(), serverOptions.jobs());
                    lines.add(table.markdownRow(row, tally));
                    promisesHeld &= !isPromised(row) || tally.verdict().acceptable();
                }
            }
            if (!lines.isEmpty()) {
                markdown.add(table.markdownHead() + "\n" + String.join("\n", lines));
            }
        }
        if (markdown.isEmpty()) {
            throw new BadInputException("these options select no row");
        }
        out().println(String.join("\n\n", markdown));
        out().flush();
        return promisesHeld ? ExitCode.OK : FINDING;
    }

    private boolean isPromised(PaperTable.Row row) {
        Setup setup = serverOptions.setup(row.target(), row.servers(), Lineup.THIS_BUILD);
        return !row.target().upstream() && Plan.promisedBy(setup).containsAll(row.checks());
    }

    private int count(PaperTable table) {
        return table == PaperTable.APPLICATIONS
                ? Objects.requireNonNullElse(applicationSequences, sequences)
                : sequences;
    }

    private Plan plan(PaperTable.Row row, int count) {
        Setup setup = serverOptions.setup(row.target(), row.servers(), Lineup.THIS_BUILD);
        Set<Workload> workloads = Set.of(row.workload());
        List<String> source = List.of(
                "--faults", Names.join(EnumSet.copyOf(row.faults()), ","),
                "--gap", Integer.toString(row.gapMillis()),
                "--hold", Integer.toString(PaperTable.HOLD_MILLIS),
                "--sequences", Integer.toString(count),
                "--seed", Long.toString(seed));
        ScheduleGenerator generator = new ScheduleGenerator(
                new Layout(row.servers(), 0),
                row.faults(),
                OptionalInt.of(row.gapMillis()),
                OptionalInt.of(PaperTable.HOLD_MILLIS));
        return new Plan(
                setup,
                row.checks(),
                workloads,
                generator.campaign(seed, count),
                Plan.command(setup, row.checks(), workloads, source));
    }
}
