package dev.orca.faults;

import dev.orca.faults.campaign.Archive;
import dev.orca.faults.check.Check;
import dev.orca.faults.check.SequenceResult;
import dev.orca.faults.history.History;
import dev.orca.faults.history.HistoryFile;
import dev.orca.faults.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code orca faults check}. */
@Command(name = "check", description = "Checks saved histories again, with no servers.", sortOptions = false)
final class RecheckCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "A history, or the folder of a sequence or a run.")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--check", split = ",", paramLabel = "CHECK", description = "Default: those of the original run.")
    List<String> checkNames = new ArrayList<>();

    @Option(names = "--out", paramLabel = "DIR", description = "Also writes a report there.")
    @Nullable
    Path folder;

    @Override
    int execute() throws IOException {
        Set<Check> asked = chosen(Check.class, "check", checkNames, Set.of());
        List<Path> files = new ArrayList<>();
        for (Path path : paths) {
            files.addAll(historiesAt(path));
        }
        Report report = new Report("saved histories", "");
        for (int index = 0; index < files.size(); index++) {
            History history = HistoryFile.read(files.get(index));
            Set<Check> own = ownChecks(files.get(index), history.header());
            SequenceResult result = SequenceResult.judge(index + 1, history, asked.isEmpty() ? own : asked);
            report.add(result, history);
            out().println(files.get(index) + ": " + result.headline());
            result.explanation().forEach(line -> out().println("      " + line));
        }
        if (folder == null) {
            return conclude(report.tally(), null);
        }
        Path page = Archive.create(folder).report();
        report.write(page);
        return conclude(report.tally(), page);
    }

    private static List<Path> historiesAt(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        Path direct = path.resolve(HistoryFile.NAME);
        List<Path> found = Files.exists(direct) ? List.of(direct) : new Archive(path).histories();
        if (found.isEmpty()) {
            throw new BadInputException(path + ": holds no " + HistoryFile.NAME);
        }
        return found;
    }

    private static Set<Check> ownChecks(Path file, History.Header header) {
        try {
            return chosen(Check.class, "check", header.checks(), Check.promisedBy(header));
        } catch (BadInputException e) {
            throw BadInputException.at(file, 1, String.valueOf(e.getMessage()));
        }
    }
}
