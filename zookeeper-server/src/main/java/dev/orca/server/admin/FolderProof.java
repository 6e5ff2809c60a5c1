package dev.orca.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.server.storage.folder.DataFolder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.UUID;

/**
 * Shows that a caller can write to a server's data folder, and so could do anything to its data. The caller makes an
 * empty file whose name is the hash of a random word, and says the word. So no secret is stored, reading the folder
 * proves nothing, and a word is good once.
 */
public final class FolderProof implements Closeable {
    private final String word = UUID.randomUUID().toString();
    private final Path file;

    public FolderProof(Path dataDir) throws IOException {
        file = Files.createFile(fileFor(word, new DataFolder(dataDir, dataDir).sideDir()));
    }

    public String word() {
        return word;
    }

    static boolean take(String word, Path sideDir) throws IOException {
        return Files.deleteIfExists(fileFor(word, sideDir));
    }

    private static Path fileFor(String word, Path sideDir) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(word.getBytes(UTF_8));
            return sideDir.resolve(
                    DataFolder.TEMPORARY_PREFIX + "operator." + HexFormat.of().formatHex(hash));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(file);
    }
}
