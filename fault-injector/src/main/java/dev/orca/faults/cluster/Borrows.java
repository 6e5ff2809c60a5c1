package dev.orca.faults.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import dev.orca.faults.history.Event;
import dev.orca.faults.history.Recorder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds borrows from a witness in the servers' logs, which outlast a crash as no counter does. Owned by the driver's thread. */
final class Borrows {
    private static final Pattern BORROWED = Pattern.compile("Borrowed \\d+ records from witness \\d+");

    private final Recorder recorder;
    private final Map<Server, Long> readUpTo = new HashMap<>();

    Borrows(Ensemble ensemble, Recorder recorder) {
        this.recorder = recorder;
        if (!ensemble.witnesses().isEmpty()) {
            ensemble.dataVoters()
                    .forEach(server ->
                            readUpTo.put(server, server.logFile().toFile().length()));
        }
    }

    /** Records those that were logged since the last call. */
    void note() {
        readUpTo.replaceAll(this::noteFrom);
    }

    private long noteFrom(Server server, long offset) {
        try (InputStream log = Files.newInputStream(server.logFile())) {
            log.skipNBytes(offset);
            byte[] news = log.readAllBytes();
            BORROWED.matcher(new String(news, UTF_8))
                    .results()
                    .forEach(line -> recorder.event(Event.Type.BORROW, server.id(), line.group()));
            return offset + news.length;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
