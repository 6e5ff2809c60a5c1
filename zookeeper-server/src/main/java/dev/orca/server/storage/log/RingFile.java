package dev.orca.server.storage.log;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.run.MarkWitness;
import dev.orca.server.storage.run.RunFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link LogRing} in the run folder: what the last run left in it, and this run's. The storage's lock guards it. */
public final class RingFile {
    private static final Logger LOG = LoggerFactory.getLogger(RingFile.class);
    private static final String SUFFIX = ".ring";
    private static final int HEAD_BYTES = 4096;

    /** Takes the entries that a replay has logged. */
    public interface Applier {
        void apply(byte[] txn, long through) throws IOException;
    }

    private final DataFolder folder;
    private final @Nullable RunFolder runFolder;
    private final MarkWitness witness;
    private List<LogEntry> leftOver = List.of();

    /** Must come before the witness begins this run. */
    public RingFile(DataFolder folder, @Nullable Path runDir, MarkWitness witness) {
        this.folder = folder;
        this.runFolder = runDir == null ? null : new RunFolder(runDir, folder.sideDir());
        this.witness = witness;
        Optional<byte[]> lastRun = witness.lastRunId();
        if (runFolder != null && lastRun.isPresent()) {
            leftOver = read(runFolder, lastRun.get(), folder.sideDir().resolve(MarkWitness.FILE_NAME));
        }
    }

    private static List<LogEntry> read(RunFolder runFolder, byte[] runId, Path own) {
        runFolder.claim(SUFFIX, file -> isOfRun(file, runId, own));
        try {
            Path file = runFolder.file(SUFFIX);
            if (isOfRun(file, runId, own)) {
                return LogRing.read(RunFolder.read(file, LogRing.FILE_BYTES, own));
            }
        } catch (IOException e) {
            LOG.warn("The last run's ring is lost, as in a power cut: {}", e.toString());
        }
        return List.of();
    }

    private static boolean isOfRun(Path file, byte[] runId, Path own) {
        try {
            return LogRing.isOfRun(RunFolder.read(file, HEAD_BYTES, own), runId);
        } catch (IOException e) {
            return false;
        }
    }

    /**
     * Logs and applies what the last run left, as far as it continues the history just loaded in its current epoch. An
     * epoch has one leader, so such an entry is right, unless a standalone server has used the epoch's zxids since.
     */
    public void replay(LogWriter log, Applier tree, long epoch) throws IOException {
        if (!leftOver.isEmpty() && log.lastZxid() != leftOver.get(0).previous() && !LogScan.orcaWroteLast(folder)) {
            leftOver = List.of();
        }
        List<LogEntry> logged = new ArrayList<>();
        try {
            for (LogEntry entry : leftOver) {
                if (entry.previous() == log.lastZxid() && Zxids.epoch(entry.zxid()) == epoch) {
                    log.append(entry.zxid(), entry.txn());
                    logged.add(entry);
                }
            }
            if (!logged.isEmpty()) {
                log.forceToDisk();
                LOG.info("Logged {} transactions from the last run's ring", logged.size());
            }
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
        // Last, so that one which fails is in the log, where the next start deals with it as with any other.
        for (LogEntry entry : logged) {
            tree.apply(entry.txn(), log.lastZxid());
        }
        leftOver = List.of();
    }

    /** Replaces the last run's ring. What a fenced server could not replay is dropped, since its history may now change. */
    public void begin(LogWriter log) {
        leftOver = List.of();
        try {
            if (runFolder != null) {
                log.use(LogRing.create(runFolder.map(SUFFIX, LogRing.FILE_BYTES), witness.runId()));
            }
        } catch (IOException | UnsupportedOperationException e) {
            LOG.warn("No ring in orca.runDir, so each write will wait for the log's thread: {}", e.toString());
        }
    }

    public void erase() {
        try {
            if (runFolder != null) {
                Files.deleteIfExists(runFolder.file(SUFFIX));
            }
        } catch (IOException e) {
            LOG.debug("Cannot erase the ring in orca.runDir", e);
        }
    }
}
