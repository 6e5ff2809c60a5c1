package dev.orca.server.storage.folder;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A reason to distrust the whole folder that the logs and snapshots do not show. It is kept in a side file, so that a
 * restart does not forget it, until another server's state has replaced this one's.
 *
 * @param knowsPosition true if the epochs and the last zxid can still be believed
 */
public record Fence(String reason, boolean knowsPosition) {
    public static final String FILE_NAME = "fence";

    private static final int VERSION = 1;

    public static Optional<Fence> read(DataFolder folder) throws IOException {
        try {
            return SideFile.read(file(folder), VERSION).map(Fence::decode);
        } catch (SideFile.DamagedException e) {
            return Optional.of(new Fence(String.valueOf(e.getMessage()), false));
        }
    }

    private static Fence decode(byte[] payload) {
        String text = new String(payload, StandardCharsets.UTF_8);
        return new Fence(text.substring(Math.min(1, text.length())), text.startsWith("+"));
    }

    public void raise(DataFolder folder) throws IOException {
        SideFile.write(file(folder), VERSION, ((knowsPosition ? "+" : "-") + reason).getBytes(StandardCharsets.UTF_8));
    }

    public static void lift(DataFolder folder) throws IOException {
        SideFile.delete(file(folder));
    }

    private static Path file(DataFolder folder) {
        return folder.sideDir().resolve(FILE_NAME);
    }
}
