package dev.orca.server.recovery;

import dev.orca.server.storage.folder.SideFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * An operator's consent to resume without enough intact servers. It is a file in the data folder, so only someone with
 * access to that folder can give it. The server deletes it when it next joins a leader, so it applies once.
 */
public final class LossConsent {
    private static final int VERSION = 1;
    private static final String NAME = "accept-loss";

    private final Path file;

    LossConsent(Path sideDir) {
        this.file = sideDir.resolve(NAME);
    }

    public static void grant(Path dataDir) throws IOException {
        SideFile.write(dataDir.resolve("orca").resolve(NAME), VERSION, new byte[0]);
    }

    /** Consents to more: the server sets all its data aside, and then votes only for a server that has some. */
    public static void grantDiscard(Path dataDir) throws IOException {
        SideFile.write(dataDir.resolve("orca").resolve(NAME), VERSION, new byte[1]);
    }

    boolean given() {
        return read().isPresent();
    }

    boolean discards() {
        return read().filter(payload -> payload.length > 0).isPresent();
    }

    private Optional<byte[]> read() {
        try {
            return Files.exists(file) ? SideFile.read(file, VERSION) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Returns whether there was a consent to withdraw. */
    boolean withdraw() throws IOException {
        if (!Files.exists(file)) {
            return false;
        }
        SideFile.delete(file);
        return true;
    }
}
