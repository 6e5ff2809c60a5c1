package dev.orca.server.recovery;

import dev.orca.saucr.Standing.Found;
import dev.orca.server.storage.folder.SideFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * The marker on disk: magic, version, run id (zero when clear), checksum. It is overwritten in place, since clearing
 * it races the next power cut and a rename would take two more flushes. A torn write reads as unreadable.
 */
public final class MarkerFile {
    private static final int MAGIC = 0x4f4d524b;
    private static final int VERSION = 1;
    private static final int BODY_BYTES = 2 * Integer.BYTES + Long.BYTES;
    private static final int BYTES = BODY_BYTES + Integer.BYTES;

    private final Path file;

    MarkerFile(Path sideDir) {
        this.file = sideDir.resolve("marker");
    }

    /** What a server would find in this data folder. Changes nothing. */
    public static Found inspect(Path dataDir) {
        Path sideDir = dataDir.resolve("orca");
        return Files.exists(sideDir) ? new MarkerFile(sideDir).read() : new Found.Clear();
    }

    Path path() {
        return file;
    }

    Found read() {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(BYTES + 1);
        } catch (IOException e) {
            return new Found.Unreadable();
        }
        if (bytes.length != BYTES) {
            return new Found.Unreadable();
        }
        long runId = ByteBuffer.wrap(bytes).getLong(2 * Integer.BYTES);
        if (!encode(runId).equals(ByteBuffer.wrap(bytes))) {
            return new Found.Unreadable();
        }
        return runId == 0 ? new Found.Clear() : new Found.Set(runId);
    }

    /** Sets the marker for a run, or clears it with zero, and forces it. */
    void write(long runId) throws IOException {
        SideFile.overwrite(file, encode(runId).array());
    }

    private static ByteBuffer encode(long runId) {
        ByteBuffer bytes =
                ByteBuffer.allocate(BYTES).putInt(MAGIC).putInt(VERSION).putLong(runId);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array(), 0, BODY_BYTES);
        return bytes.putInt((int) checksum.getValue()).flip();
    }
}
