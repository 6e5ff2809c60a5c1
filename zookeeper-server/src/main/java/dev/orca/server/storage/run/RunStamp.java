package dev.orca.server.storage.run;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SideFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Names the run that writes storage's files without forcing them: in a side file, and with the boot id in a
 * {@link RunFile}. For one thread at a time.
 */
public final class RunStamp {
    private static final Logger LOG = LoggerFactory.getLogger(RunStamp.class);
    private static final String FILE_NAME = "run";
    private static final int VERSION = 1;

    private final Path file;
    private final @Nullable Path runDir;
    private final @Nullable RunFile copy;
    private final byte[] runId = RunFile.newRunId().toString().getBytes(US_ASCII);
    private boolean begun;

    public RunStamp(DataFolder folder, @Nullable Path runDir) {
        this.file = folder.sideDir().resolve(FILE_NAME);
        this.runDir = runDir;
        this.copy = runFile(".run");
        if (copy != null && Files.exists(file)) {
            copy.claim(copyOfLastRun(copy));
        }
    }

    /** A file that carries this stamp's run id, or null without a run folder. */
    public @Nullable RunFile runFile(String suffix) {
        return runDir == null ? null : new RunFile(runDir, file, suffix);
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
    public boolean mayHaveLostPower() {
        return !begun && Files.exists(file) && (copy == null || !copy.holds(copyOfLastRun(copy)));
    }

    private RunFile.Recogniser copyOfLastRun(RunFile target) {
        byte[] lastRun = lastRunId().orElse(new byte[0]);
        return head -> Arrays.equals(head, content(lastRun, target.bootId()));
    }

    /** Must come before the first write that is not forced. */
    public void begin() throws IOException {
        if (begun) {
            return;
        }
        SideFile.write(file, VERSION, runId);
        begun = true;
        try {
            if (copy != null) {
                copy.replace(content(runId, copy.bootId()));
            }
        } catch (IOException | UnsupportedOperationException e) {
            LOG.info("Cannot use orca.runDir, so a kill will count as a power cut: {}", e.toString());
        }
    }

    /** All is on disk, and stays so until the next {@link #begin}. */
    public void end() throws IOException {
        SideFile.delete(file);
        begun = false;
        eraseCopy();
    }

    /** Safe for any thread. */
    public void eraseCopy() {
        if (copy != null) {
            copy.erase();
        }
    }

    private static byte[] content(byte[] run, UUID boot) {
        return SideFile.frame(VERSION, (new String(run, US_ASCII) + " " + boot).getBytes(US_ASCII));
    }
}
