package dev.orca.agent;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Every folder entry under a root.
 *
 * @param entries for each relative path, the identity of what it names; a folder comes before its contents
 * @param sizes for each file's identity, its length when it was listed
 */
record Listing(SortedMap<String, String> entries, Map<String, Long> sizes) {
    private static final String HEADER = "orca-listing 1";
    private static final String FOLDER_PREFIX = "folder-";

    /** A name for a file or folder that a rename does not change. It is fit to be a file name. */
    static String identity(BasicFileAttributes attributes) {
        StringBuilder identity = new StringBuilder(attributes.isDirectory() ? FOLDER_PREFIX : "file-");
        String key = attributes.fileKey().toString();
        for (int i = 0; i < key.length(); i++) {
            if (Character.isLetterOrDigit(key.charAt(i))) {
                identity.append(key.charAt(i));
            }
        }
        return identity.toString();
    }

    static boolean isFolder(String identity) {
        return identity.startsWith(FOLDER_PREFIX);
    }

    static Listing of(Path root) throws IOException {
        while (true) {
            Listing listing = new Listing(new TreeMap<>(), new HashMap<>());
            try {
                listing.add(root, "");
                return listing;
            } catch (NoSuchFileException renamedMeanwhile) {
                if (!Files.isDirectory(root)) {
                    throw renamedMeanwhile;
                }
            }
        }
    }

    private void add(Path path, String name) throws IOException {
        BasicFileAttributes attributes =
                Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        String identity = identity(attributes);
        entries.put(name, identity);
        if (!attributes.isDirectory()) {
            sizes.put(identity, attributes.size());
            return;
        }
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
            for (Path child : children) {
                add(child, (name.isEmpty() ? "" : name + "/") + child.getFileName());
            }
        }
    }

    static SortedMap<String, String> readEntries(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        if (lines.isEmpty() || !lines.get(0).equals(HEADER)) {
            throw new IOException(file + " does not start with " + HEADER);
        }
        SortedMap<String, String> entries = new TreeMap<>();
        for (String line : lines.subList(1, lines.size())) {
            int gap = line.indexOf(' ');
            entries.put(line.substring(gap + 1), line.substring(0, gap));
        }
        return entries;
    }

    /** Replaces the file in one step, since the process may be killed at any moment. */
    void writeEntries(Path file) throws IOException {
        StringBuilder text = new StringBuilder(HEADER).append('\n');
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            text.append(entry.getValue()).append(' ').append(entry.getKey()).append('\n');
        }
        Path next = Files.writeString(file.resolveSibling("next"), text);
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
