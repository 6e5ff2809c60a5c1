package dev.orca.server.storage.log;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.run.RunFile;
import dev.orca.server.storage.run.RunStamp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link LogRing} in the run folder: what the last run left in it, and this run's. The storage's lock guards it. */
public final class RingFile {
    private static final Logger LOG = LoggerFactory.getLogger(RingFile.class);

    /** Takes the entries that a replay has logged. */
    public interface Applier {
        void apply(byte[] txn, long through) throws IOException;
    }

    private final DataFolder folder;
    private final RunStamp stamp;
    private final @Nullable RunFile file;
    private List<LogEntry> leftOver = List.of();

    /** Must come before the stamp begins this run. */
    public RingFile(DataFolder folder, RunStamp stamp) {
        this.folder = folder;
        this.stamp = stamp;
        this.file = stamp.runFile(".ring");
        Optional<byte[]> lastRun = stamp.lastRunId();
        try {
            if (file != null && lastRun.isPresent() && file.claim(head -> LogRing.isOfRun(head, lastRun.get()))) {
                leftOver = LogRing.read(file.read(LogRing.FILE_BYTES));
            }
        } catch (IOException e) {
            LOG.warn("The last run's ring is lost, as in a power cut: {}", e.toString());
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
            if (file != null) {
                log.use(LogRing.create(file.map(LogRing.FILE_BYTES), stamp.runId()));
            }
        } catch (IOException | UnsupportedOperationException e) {
            LOG.warn("No ring in orca.runDir, so each write will wait for the log's thread: {}", e.toString());
        }
    }

    public void erase() {
        if (file != null) {
            file.erase();
        }
    }
}
