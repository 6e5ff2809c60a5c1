package dev.orca.server.recovery;

import dev.orca.core.Zxids;
import dev.orca.saucr.Standing.Found;
import dev.orca.saucr.Standing.Note;
import dev.orca.server.storage.run.RunFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The newest zxid acknowledged from memory, in a mapped {@link RunFile} of the run that the marker names.
 *
 * <p>The file holds magic, version, run id, boot id and epoch, and then one word: the zxid's counter beside a checksum
 * of everything. A single aligned store updates that word, so a kill cannot tear it.
 */
final class RunNote {
    private static final Logger LOG = LoggerFactory.getLogger(RunNote.class);
    private static final int MAGIC = 0x4f52554e;
    private static final int VERSION = 1;
    private static final int RUN_ID_AT = 8;
    private static final int EPOCH_AT = 32;
    private static final int WORD_AT = 40;
    private static final int BYTES = WORD_AT + Long.BYTES;

    private final Path runDir;
    private final RunFile file;
    // The flusher owns these while it sets the marker, and the engine from then until the marker is cleared.
    private @Nullable ByteBuffer mapped;
    private byte[] header = new byte[0];
    private boolean warned;

    RunNote(Path runDir, MarkerFile marker) {
        this.runDir = runDir;
        this.file = new RunFile(runDir, marker.path(), ".note");
        if (marker.read() instanceof Found.Set set) {
            file.claim(head -> parse(head).runId() == set.runId());
        }
    }

    /** Never zero, which stands for a clear marker. */
    static long newRunId() {
        UUID id = RunFile.newRunId();
        return (id.getMostSignificantBits() ^ id.getLeastSignificantBits()) | 1;
    }

    /** The note of this boot, if there is a whole one. */
    Note read() {
        try {
            return parse(file.read(BYTES + 1));
        } catch (IOException e) {
            return Note.NONE;
        }
    }

    private Note parse(byte[] content) throws IOException {
        if (content.length != BYTES) {
            return Note.NONE;
        }
        ByteBuffer bytes = ByteBuffer.wrap(content);
        long runId = bytes.getLong(RUN_ID_AT);
        long epochStart = bytes.getLong(EPOCH_AT);
        long zxid = epochStart | (bytes.getLong(WORD_AT) >>> Integer.SIZE);
        byte[] expected = header(runId, epochStart);
        ByteBuffer whole = ByteBuffer.allocate(BYTES).put(expected).putLong(word(expected, zxid));
        return whole.flip().equals(bytes) ? new Note(runId, zxid) : Note.NONE;
    }

    /** Starts the note of a run. Without one the server still works, and is recovering after a kill. */
    void begin(long runId, long epochStart) {
        try {
            header = header(runId, epochStart);
            ByteBuffer target = mapped != null && file.exists() ? mapped : file.map(BYTES);
            target.put(0, header).putLong(WORD_AT, word(header, epochStart));
            mapped = target;
        } catch (IOException | UnsupportedOperationException e) {
            mapped = null;
            if (!warned) {
                warned = true;
                LOG.warn(
                        "No run note in {}, so a kill under write load will count as a power cut: {}",
                        runDir,
                        e.toString());
            }
        }
    }

    void note(long zxid) {
        ByteBuffer target = mapped;
        if (target != null) {
            target.putLong(WORD_AT, word(header, zxid));
        }
    }

    void erase() {
        file.erase();
    }

    private byte[] header(long runId, long epochStart) throws IOException {
        UUID boot = file.bootId();
        return ByteBuffer.allocate(WORD_AT)
                .putInt(MAGIC)
                .putInt(VERSION)
                .putLong(runId)
                .putLong(boot.getMostSignificantBits())
                .putLong(boot.getLeastSignificantBits())
                .putLong(epochStart)
                .array();
    }

    private static long word(byte[] header, long zxid) {
        CRC32C checksum = new CRC32C();
        checksum.update(header);
        checksum.update(ByteBuffer.allocate(Long.BYTES).putLong(0, zxid));
        return Zxids.counter(zxid) << Integer.SIZE | checksum.getValue();
    }
}
