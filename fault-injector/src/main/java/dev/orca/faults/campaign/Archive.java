package dev.orca.faults.campaign;

import dev.orca.ensemble.Server;
import dev.orca.faults.BadInputException;
import dev.orca.faults.history.History;
import dev.orca.faults.history.HistoryFile;
import dev.orca.faults.report.Report;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A campaign's folder: the report, and for each sequence its history and, if it failed, the servers' logs. */
public record Archive(Path folder) {
    private static final String SEQUENCE_FOLDER = "sequence-[0-9]+";
    private static final String OWN_FILE = "history\\.jsonl(\\.tmp)?|server-[0-9]\\.log";

    public static Archive create(Path folder) {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new BadInputException(folder + ": cannot be made a folder");
        }
        if (!Files.isWritable(folder)) {
            throw new BadInputException(folder + ": cannot be written to");
        }
        return new Archive(folder);
    }

    public Path report() {
        return folder.resolve(Report.NAME);
    }

    public List<Path> histories() throws IOException {
        return children(folder, SEQUENCE_FOLDER).stream()
                .map(sequence -> sequence.resolve(HistoryFile.NAME))
                .filter(Files::exists)
                .toList();
    }

    /** Removes what an earlier campaign wrote here, and nothing else. */
    public void clear() throws IOException {
        Files.deleteIfExists(report());
        for (Path sequence : children(folder, SEQUENCE_FOLDER)) {
            for (Path file : children(sequence, OWN_FILE)) {
                Files.delete(file);
            }
            if (children(sequence, ".*").isEmpty()) {
                Files.delete(sequence);
            }
        }
    }

    /** The saved history of this sequence, if it was run in the same way. */
    Optional<History> find(int number, History.Header header) {
        Path file = sequence(number).resolve(HistoryFile.NAME);
        return Optional.of(file)
                .filter(Files::exists)
                .map(HistoryFile::read)
                .filter(history -> history.header().equals(header));
    }

    void save(int number, History history) throws IOException {
        Path draft = Files.createDirectories(sequence(number)).resolve(HistoryFile.NAME + ".tmp");
        HistoryFile.write(history, draft);
        Files.move(draft, draft.resolveSibling(HistoryFile.NAME), StandardCopyOption.ATOMIC_MOVE);
    }

    void saveLog(int number, Server server, long fromOffset) throws IOException {
        try (InputStream log = Files.newInputStream(server.logFile())) {
            log.skipNBytes(fromOffset);
            Files.copy(
                    log,
                    sequence(number).resolve("server-" + server.id() + ".log"),
                    StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private Path sequence(int number) {
        return folder.resolve(String.format(Locale.ROOT, "sequence-%04d", number));
    }

    private static List<Path> children(Path parent, String namePattern) throws IOException {
        try (Stream<Path> children = Files.list(parent)) {
            return children.filter(child -> child.getFileName().toString().matches(namePattern))
                    .sorted()
                    .toList();
        }
    }
}
