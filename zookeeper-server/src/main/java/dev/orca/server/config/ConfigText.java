package dev.orca.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * A configuration file, whichever editor saved it.
 *
 * @param text one character for each byte of the file as UTF-8 without a byte-order mark. ZooKeeper reads ISO-8859-1,
 *     and a dataDir with an accent must go on naming the folder that it named there.
 * @param plain whether those are the file's own bytes, so that ZooKeeper's parser sees the same
 */
record ConfigText(Path file, String text, boolean plain) {
    private static final int MAX_BYTES = 1 << 20;
    private static final String BYTE_ORDER_MARK = new String("\ufeff".getBytes(UTF_8), ISO_8859_1);

    static ConfigText read(Path file) {
        byte[] saved = bytesOf(file);
        // Files joined with cat carry a mark at the start of each part.
        String text = new String(toUtf8(saved), ISO_8859_1).replaceAll("(?m)^(" + BYTE_ORDER_MARK + ")+", "");
        return new ConfigText(file, text, Arrays.equals(saved, text.getBytes(ISO_8859_1)));
    }

    private static byte[] bytesOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new ConfigMistake(file + ": larger than the limit of 1 MB for a configuration file");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new ConfigMistake(file + ": no such file");
        } catch (AccessDeniedException e) {
            throw new ConfigMistake(file + ": permission denied");
        } catch (IOException e) {
            throw new ConfigMistake(file + ": cannot be read: " + e.getMessage());
        }
    }

    private static byte[] toUtf8(byte[] saved) {
        try (BOMInputStream in = BOMInputStream.builder()
                .setByteArray(saved)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            return in.hasBOM() ? new String(in.readAllBytes(), in.getBOMCharsetName()).getBytes(UTF_8) : saved;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What the author saw in the editor, for text that was read a byte to a character. */
    static String asUtf8(String text) {
        if (!ISO_8859_1.newEncoder().canEncode(text)) {
            return text;
        }
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(text.getBytes(ISO_8859_1)))
                    .toString();
        } catch (CharacterCodingException e) {
            return text;
        }
    }

    byte[] bytes() {
        return text.getBytes(ISO_8859_1);
    }

    /** The entries in file order. {@link Properties} reads each one, so the syntax is exactly ZooKeeper's. */
    List<Setting> settings() {
        List<Setting> settings = new ArrayList<>();
        List<String> lines = text.lines().toList();
        int next = 0;
        while (next < lines.size()) {
            int start = next++;
            boolean comment = lines.get(start).matches("(?s)[ \\t\\f]*[#!].*");
            while (!comment && continues(lines.get(next - 1)) && next < lines.size()) {
                next++;
            }
            String origin = file + ":" + (start + 1);
            Properties entry = load(origin, String.join("\n", lines.subList(start, next)));
            for (String key : entry.stringPropertyNames()) {
                if (key.trim().contains("\0")) {
                    throw new ConfigMistake(origin
                            + ": a key holds zero bytes; save the file as UTF-8, or as UTF-16 with a byte-order mark");
                }
                settings.add(
                        new Setting(origin, key.trim(), entry.getProperty(key).trim()));
            }
        }
        return settings;
    }

    private static boolean continues(String line) {
        int end = line.length();
        while (end > 0 && line.charAt(end - 1) == '\\') {
            end--;
        }
        return (line.length() - end) % 2 == 1;
    }

    private static Properties load(String origin, String line) {
        Properties entry = new Properties();
        try {
            entry.load(new StringReader(line));
        } catch (IOException | IllegalArgumentException e) {
            throw new Setting(origin, line.strip().split("[=:\\s]", 2)[0], "")
                    .mistake("a backslash starts an escape here; write paths with / or with two backslashes");
        }
        return entry;
    }
}
