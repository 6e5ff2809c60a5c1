package dev.orca.cli.remote;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** What a client passes to {@code addAuthInfo}. */
public record Credential(String scheme, String secret) {
    private static final int MAX_FILE_BYTES = 64 << 10;

    /** Reads lines of the form {@code digest USER:PASSWORD}, as in the admin server's {@code Authorization} header. */
    public static List<Credential> readAll(Path file) {
        List<Credential> all = new ArrayList<>();
        for (String line : textOf(file).lines().map(String::strip).toList()) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                String[] words = line.split("\\s+", 2);
                if (words.length < 2) {
                    throw new IllegalArgumentException(file + ": expected lines such as `digest USER:PASSWORD`");
                }
                all.add(new Credential(words[0], words[1]));
            }
        }
        if (all.isEmpty()) {
            throw new IllegalArgumentException(file + " holds no credentials");
        }
        return all;
    }

    private static String textOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new IllegalArgumentException(file + " has over " + MAX_FILE_BYTES + " bytes");
            }
            return IOUtils.toString(
                    XmlStreamReader.builder().setByteArray(bytes).get());
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + file, e);
        }
    }

    @Override
    public String toString() {
        return scheme;
    }
}
