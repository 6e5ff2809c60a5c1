package dev.orca.server.storage.folder;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;

/** A small file of Orca's own: a magic number, a version, a length, the payload and a checksum of them all. */
public final class SideFile {
    /** The largest payload. */
    public static final int MAX_PAYLOAD_BYTES = 16 << 20;

    private static final int MAGIC = 0x4f524341;
    private static final int HEADER_BYTES = 12;
    private static final int FRAME_BYTES = HEADER_BYTES + Integer.BYTES;

    /** The file is garbled, or of a version that this release does not know. */
    public static final class DamagedException extends IOException {
        private static final long serialVersionUID = 1;

        public DamagedException(Path file, String problem) {
            super(file + " " + problem);
        }
    }

    private SideFile() {}

    /** Replaces the file atomically, and forces it with its folder. One thread at a time may write a given file. */
    public static void write(Path file, int version, byte[] payload) throws IOException {
        SteadyFile.replace(file, frame(version, payload));
    }

    /**
     * The payload, or empty if there is no such file.
     *
     * @throws DamagedException if the file is garbled or of another version
     */
    public static Optional<byte[]> read(Path file, int version) throws IOException {
        try {
            return Optional.of(unframe(file, version, SteadyFile.head(file, MAX_PAYLOAD_BYTES + FRAME_BYTES + 1)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Writes bytes with a frame of the caller's own in place, and forces them. A crash may tear them. */
    public static void overwrite(Path file, byte[] content) throws IOException {
        boolean created = !Files.exists(file);
        try (SteadyFile open = created ? SteadyFile.create(file) : SteadyFile.edit(file)) {
            open.write(ByteBuffer.wrap(content), 0);
            open.cut(content.length);
            open.force(false);
        }
        if (created) {
            SteadyFile.force(DataFolder.parentOf(file));
        }
    }

    /** Removes the file durably, if it exists. */
    public static void delete(Path file) throws IOException {
        if (Files.deleteIfExists(file)) {
            SteadyFile.force(DataFolder.parentOf(file));
        }
    }

    public static int framedLength(int payloadBytes) {
        return payloadBytes + FRAME_BYTES;
    }

    public static byte[] frame(int version, byte[] payload) {
        if (payload.length > MAX_PAYLOAD_BYTES) {
            throw new IllegalArgumentException("a side file cannot hold " + payload.length + " bytes");
        }
        ByteBuffer bytes = ByteBuffer.allocate(framedLength(payload.length));
        bytes.putInt(MAGIC).putInt(version).putInt(payload.length).put(payload);
        return bytes.putInt(checksum(bytes.array())).array();
    }

    public static byte[] unframe(Path file, int version, byte[] content) throws DamagedException {
        ByteBuffer bytes = ByteBuffer.wrap(content);
        if (content.length < FRAME_BYTES || bytes.getInt(0) != MAGIC) {
            throw new DamagedException(file, "does not begin as a side file does");
        }
        if (bytes.getInt(8) != content.length - FRAME_BYTES) {
            throw new DamagedException(file, "has the wrong length");
        }
        if (bytes.getInt(content.length - Integer.BYTES) != checksum(content)) {
            throw new DamagedException(file, "fails its checksum");
        }
        if (bytes.getInt(4) != version) {
            throw new DamagedException(file, "has version " + bytes.getInt(4) + "; this release reads " + version);
        }
        return Arrays.copyOfRange(content, HEADER_BYTES, content.length - Integer.BYTES);
    }

    private static int checksum(byte[] framed) {
        CRC32C crc = new CRC32C();
        crc.update(framed, 0, framed.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
