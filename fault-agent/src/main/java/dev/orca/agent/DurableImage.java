package dev.orca.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a server's disk would hold if the power failed now. The model is ext4 at its least lucky:
 *
 * <ul>
 *   <li>A file holds what it held when its last completed force began. One that was never forced is empty.
 *   <li>Any force commits the journal, and with it every earlier create, rename, delete and truncation. A file
 *       that has grown within its last block gets the new length too, and zeros in place of its unforced bytes.
 *   <li>Nothing reaches the disk by the passing of time.
 * </ul>
 *
 * <p>The image is kept in files, so it outlives {@code kill -9} as the difference between page cache and disk does. It
 * holds a hard link to each file that it knows, so that the kernel cannot give the file's identity to another.
 */
public final class DurableImage {
    /** The time that a force takes. */
    interface Wait {
        void run() throws IOException;
    }

    private final Path disk;
    private final Path image;

    // Guarded by this.
    private final Map<String, DurableFile> files = new HashMap<>();
    private SortedMap<String, String> committed = new TreeMap<>();

    private DurableImage(Path serverFolder) {
        disk = disk(serverFolder);
        image = serverFolder.resolve("durable");
    }

    /** The folder whose contents a power cut affects. */
    public static Path disk(Path serverFolder) {
        return serverFolder.resolve("disk");
    }

    /** Takes all that is on the disk now as durable. The server must be down. */
    public static void reset(Path serverFolder) throws IOException {
        DurableImage fresh = new DurableImage(serverFolder);
        empty(Files.createDirectories(fresh.image));
        fresh.forceAll();
    }

    /** Puts the disk back to what was durable. The server must be down. */
    public static void restore(Path serverFolder) throws IOException {
        DurableImage saved = open(serverFolder);
        empty(saved.disk);
        for (Map.Entry<String, String> entry : saved.committed.entrySet()) {
            Path path = saved.disk.resolve(entry.getKey());
            if (Listing.isFolder(entry.getValue())) {
                Files.createDirectories(path);
            } else if (Files.exists(saved.copy(entry.getValue()))) {
                Files.createLink(path, saved.copy(entry.getValue()));
            } else {
                Files.createFile(path);
            }
        }
        reset(serverFolder);
    }

    static DurableImage open(Path serverFolder) throws IOException {
        DurableImage opened = new DurableImage(serverFolder);
        opened.committed = Listing.readEntries(opened.image.resolve("entries"));
        for (String identity : opened.committed.values()) {
            if (!Listing.isFolder(identity)) {
                opened.files.put(identity, new DurableFile(opened.link(identity), opened.copy(identity)));
            }
        }
        return opened;
    }

    void forceAll() throws IOException {
        commitJournal();
        for (String identity : Listing.of(disk).sizes().keySet()) {
            force(identity, () -> {});
        }
    }

    /** Records a force of a file or folder. What is written during the wait is not covered. */
    void force(String identity, Wait wait) throws IOException {
        DurableFile file = find(identity);
        if (file == null) {
            wait.run();
            if (Listing.of(disk).entries().containsValue(identity)) {
                commitJournal();
            }
            return;
        }
        // One force of a file at a time, or an older view of a page could overwrite a newer one.
        synchronized (file) {
            DurableFile.Change change = begin(identity, file);
            wait.run();
            finish(identity, file, change);
        }
    }

    private synchronized DurableFile.@Nullable Change begin(String identity, DurableFile file) throws IOException {
        return file.equals(files.get(identity)) ? file.unforced() : null;
    }

    private synchronized void finish(String identity, DurableFile file, DurableFile.@Nullable Change change)
            throws IOException {
        if (change != null && file.equals(files.get(identity))) {
            file.apply(change);
        }
        commitJournal();
    }

    private synchronized @Nullable DurableFile find(String identity) throws IOException {
        if (!Listing.isFolder(identity) && !files.containsKey(identity)) {
            trackAll();
        }
        return files.get(identity);
    }

    private synchronized void commitJournal() throws IOException {
        Listing now = Listing.of(disk);
        if (!now.entries().equals(committed)) {
            now = trackAll();
            now.writeEntries(image.resolve("entries"));
            committed = now.entries();
            for (String identity : List.copyOf(files.keySet())) {
                if (!now.sizes().containsKey(identity)) {
                    files.remove(identity);
                    Files.deleteIfExists(copy(identity));
                    Files.delete(link(identity));
                }
            }
        }
        for (Map.Entry<String, DurableFile> file : files.entrySet()) {
            Long length = now.sizes().get(file.getKey());
            if (length != null) {
                file.getValue().commitLength(length);
            }
        }
    }

    /** Lists until two listings agree, since one that overlaps a rename can miss the file under both names. */
    private Listing trackAll() throws IOException {
        Listing listing = Listing.of(disk);
        while (true) {
            for (Map.Entry<String, String> entry : listing.entries().entrySet()) {
                if (!Listing.isFolder(entry.getValue()) && !files.containsKey(entry.getValue())) {
                    track(disk.resolve(entry.getKey()));
                }
            }
            Listing again = Listing.of(disk);
            if (again.entries().equals(listing.entries())
                    && files.keySet().containsAll(again.sizes().keySet())) {
                return again;
            }
            listing = again;
        }
    }

    private void track(Path path) throws IOException {
        Path pending = image.resolve("pending");
        Files.deleteIfExists(pending);
        try {
            Files.createLink(pending, path);
        } catch (NoSuchFileException renamedMeanwhile) {
            return;
        }
        String identity = Listing.identity(Files.readAttributes(pending, BasicFileAttributes.class));
        Files.move(pending, link(identity), StandardCopyOption.ATOMIC_MOVE);
        files.putIfAbsent(identity, new DurableFile(link(identity), copy(identity)));
    }

    private Path link(String identity) {
        return image.resolve(identity + ".live");
    }

    private Path copy(String identity) {
        return image.resolve(identity + ".forced");
    }

    /** Deletes all that is in a folder. */
    public static void empty(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
