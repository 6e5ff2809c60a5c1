package dev.orca.server.storage.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SideFile;
import dev.orca.server.storage.folder.SteadyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells whether a power cut may have set the flush mark back. While the mark is written without being forced, a
 * side file names this run, and the run folder holds a copy with the boot id. Only a kernel that kept the copy has kept
 * the mark's last write too. The mark's lock guards it.
 */
public final class MarkWitness {
    public static final String FILE_NAME = "run";

    private static final Logger LOG = LoggerFactory.getLogger(MarkWitness.class);
    private static final int VERSION = 1;
    private static final int MAX_BYTES = 256;
    private static final String SUFFIX = ".run";

    private final Path file;
    private final @Nullable RunFolder runFolder;
    private final byte[] runId = UUID.randomUUID().toString().getBytes(US_ASCII);
    private boolean begun;

    public MarkWitness(DataFolder folder, @Nullable Path runDir) {
        this.file = folder.sideDir().resolve(FILE_NAME);
        this.runFolder = runDir == null ? null : new RunFolder(runDir, folder.sideDir());
        if (runFolder != null && Files.exists(file)) {
            runFolder.claim(SUFFIX, this::isCopyOfLastRun);
        }
    }

    public byte[] runId() {
        return runId;
    }

    /** Empty after a clean stop. Call it before {@link #begin}. */
    public Optional<byte[]> lastRunId() {
        try {
            return SideFile.read(file, VERSION);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** True if an earlier run ended abruptly, and nothing shows that only its process died. */
    public boolean markMayLag() {
        if (begun || !Files.exists(file)) {
            return false;
        }
        try {
            return runFolder == null || !isCopyOfLastRun(runFolder.file(SUFFIX));
        } catch (IOException e) {
            return true;
        }
    }

    private boolean isCopyOfLastRun(Path copy) {
        try {
            byte[] run = SideFile.read(file, VERSION).orElse(new byte[0]);
            return Arrays.equals(SteadyFile.head(copy, MAX_BYTES), copyOf(run));
        } catch (IOException e) {
            return false;
        }
    }

    /** Must come before the mark's first unforced write. */
    public void begin() throws IOException {
        if (begun) {
            return;
        }
        SideFile.write(file, VERSION, runId);
        begun = true;
        eraseCopy();
        try {
            if (runFolder != null) {
                runFolder.create();
                Files.write(runFolder.file(SUFFIX), copyOf(runId), StandardOpenOption.CREATE_NEW);
            }
        } catch (IOException | UnsupportedOperationException e) {
            LOG.info("Cannot use orca.runDir, so a kill will count as a power cut: {}", e.toString());
        }
    }

    /** The mark on disk is exact, and stays so until the next {@link #begin}. */
    public void end() throws IOException {
        SideFile.delete(file);
        begun = false;
        eraseCopy();
    }

    /** Needs no lock. */
    public void eraseCopy() {
        try {
            if (runFolder != null) {
                Files.deleteIfExists(runFolder.file(SUFFIX));
            }
        } catch (IOException e) {
            LOG.debug("Cannot erase this run's file in orca.runDir", e);
        }
    }

    private static byte[] copyOf(byte[] run) throws IOException {
        return SideFile.frame(VERSION, (new String(run, US_ASCII) + " " + RunFolder.bootId()).getBytes(US_ASCII));
    }
}
