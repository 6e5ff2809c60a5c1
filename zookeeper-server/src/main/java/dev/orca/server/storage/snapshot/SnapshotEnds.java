package dev.orca.server.storage.snapshot;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SideFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The side file with the <em>end</em> of each snapshot that Orca wrote: the highest zxid whose effects may be inside.
 * That is its own zxid, unless it is fuzzy: from release 0.1.0, or borrowed from a server that had it from ZooKeeper.
 * An entry counts only for a file with the same seal, so ZooKeeper may replace or purge snapshots freely.
 */
public final class SnapshotEnds {
    public static final String FILE_NAME = "snapshot-ends";

    private static final Logger LOG = LoggerFactory.getLogger(SnapshotEnds.class);
    private static final int VERSION = 1;
    private static final int ENTRY_BYTES = 3 * Long.BYTES;
    private static final int MAX_ENTRIES = 100;

    public record Entry(long zxid, long seal, long end) {}

    private SnapshotEnds() {}

    public static List<Entry> read(DataFolder folder) throws IOException {
        Path path = folder.sideDir().resolve(FILE_NAME);
        ByteBuffer bytes = ByteBuffer.wrap(SideFile.read(path, VERSION).orElse(new byte[0]));
        if (bytes.remaining() % ENTRY_BYTES != 0) {
            throw new SideFile.DamagedException(path, "ends within an entry");
        }
        List<Entry> entries = new ArrayList<>();
        while (bytes.hasRemaining()) {
            entries.add(new Entry(bytes.getLong(), bytes.getLong(), bytes.getLong()));
        }
        return entries;
    }

    public static void record(DataFolder folder, Entry added) throws IOException {
        Set<Long> present = folder.snapshots().keySet();
        ByteBuffer bytes = ByteBuffer.allocate(MAX_ENTRIES * ENTRY_BYTES);
        Stream.concat(Stream.of(added), readOrNone(folder).stream().filter(entry -> present.contains(entry.zxid())))
                .limit(MAX_ENTRIES)
                .forEach(entry ->
                        bytes.putLong(entry.zxid()).putLong(entry.seal()).putLong(entry.end()));
        SideFile.write(folder.sideDir().resolve(FILE_NAME), VERSION, Arrays.copyOf(bytes.array(), bytes.position()));
    }

    /** Without an entry, the transaction after the last applied one may have been half applied. */
    public static long endOf(DataFolder folder, SnapshotFile snapshot) throws IOException {
        for (Entry entry : readOrNone(folder)) {
            if (entry.zxid() == snapshot.zxid() && entry.seal() == snapshot.seal()) {
                return entry.end();
            }
        }
        return snapshot.lastApplied() == Zxids.NONE
                ? Long.MAX_VALUE
                : Math.max(snapshot.zxid(), snapshot.lastApplied()) + 1;
    }

    /** Empties the file if it is garbled, which only makes truncation more careful, and tells what was wrong. */
    public static Optional<String> mend(DataFolder folder) throws IOException {
        try {
            read(folder);
            return Optional.empty();
        } catch (SideFile.DamagedException e) {
            SideFile.write(folder.sideDir().resolve(FILE_NAME), VERSION, new byte[0]);
            return Optional.ofNullable(e.getMessage());
        }
    }

    private static List<Entry> readOrNone(DataFolder folder) throws IOException {
        try {
            return read(folder);
        } catch (SideFile.DamagedException e) {
            LOG.warn("{}; the snapshots' own trailers stand in for it", e.getMessage());
            return List.of();
        }
    }
}
