package dev.orca.faults;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads text as editors save it: UTF-8 or UTF-16 with a byte-order mark, and any kind of line end. */
public final class TextFile {
    private TextFile() {}

    public static List<String> lines(Path file, long maxBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(Math.toIntExact(maxBytes + 1));
            if (bytes.length > maxBytes) {
                throw new BadInputException(file + ": larger than the limit of " + (maxBytes >> 20) + " MiB");
            }
            return IOUtils.readLines(
                    XmlStreamReader.builder().setByteArray(bytes).get());
        } catch (NoSuchFileException e) {
            throw new BadInputException(file + ": no such file");
        } catch (IOException e) {
            throw new BadInputException(file + ": cannot be read: " + e.getMessage());
        }
    }
}
