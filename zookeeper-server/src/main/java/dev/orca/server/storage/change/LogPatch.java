package dev.orca.server.storage.change;

import dev.orca.core.repair.LoggedTxn;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.log.LogFileReader;
import dev.orca.server.storage.log.LogFormat;
import dev.orca.server.storage.log.LogScan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.Adler32;
import org.apache.zookeeper.server.persistence.Util;
import org.jspecify.annotations.Nullable;

/**
 * Records that fill a hole, or its upper end. They become a new log file together with what follows the hole in its
 * file, so each file stays one unbroken run that ZooKeeper can read.
 *
 * @param predecessor the zxid before the first of the records, or before the hole's anchor if there are none
 * @param records in order, leading up to the good record after the hole, or ending with the last lost one
 */
public record LogPatch(Hole hole, long predecessor, List<LoggedTxn> records) {
    private static final int BLOCK_BYTES = 256 << 10;

    /** Stages the new files. None of the files around the hole may be open for writing. */
    public FolderChange stage(DataFolder folder) throws IOException {
        FolderChange change = new FolderChange(folder);
        Hole.Spot from = hole.from();
        Hole.Spot to = hole.to();
        Hole.Spot moved = to == null || startsCleanFile(to) ? null : to;
        Set<Path> damaged = new TreeSet<>(
                folder.logs().subMap(hole.after(), false, hole.anchor(), true).values());
        if (moved != null) {
            damaged.add(moved.file());
        } else if (to != null) {
            damaged.remove(to.file());
        }
        if (from != null && contentEnd(from.file()) > from.offset()) {
            String name = DataFolder.nameOf(from.file());
            try (SteadyFile head = SteadyFile.recreate(folder.staged(name))) {
                head.copyFrom(from.file(), 0, from.offset(), 0);
                head.force(true);
            }
            damaged.add(from.file());
            change.put(name);
        }
        change.put(stageRecords(folder, moved));
        damaged.forEach(file -> change.setAside(file, SetAside.Reason.DAMAGED));
        return change;
    }

    private String stageRecords(DataFolder folder, Hole.@Nullable Spot rest) throws IOException {
        long first = records.isEmpty() ? hole.anchor() : records.get(0).zxid();
        int size = records.stream()
                .mapToInt(record -> record.bytes().capacity() + LogFormat.FRAME_BYTES)
                .sum();
        ByteBuffer bytes = ByteBuffer.allocate(LogFormat.HEADER_BYTES + size);
        LogFormat.putHeader(bytes, first, predecessor);
        records.forEach(record -> LogFormat.putRecord(bytes, record.bytes().array(), new Adler32()));
        String name = Util.makeLogName(first);
        try (SteadyFile file = SteadyFile.recreate(folder.staged(name))) {
            file.write(bytes.flip(), 0);
            if (rest != null) {
                file.copyFrom(rest.file(), rest.offset(), contentEnd(rest.file()), bytes.limit());
            }
            file.force(true);
        }
        return name;
    }

    /** True if the file after the hole can stay as it is. */
    private boolean startsCleanFile(Hole.Spot to) throws IOException {
        if (records.isEmpty()
                || to.offset() != LogFormat.HEADER_BYTES
                || !DataFolder.nameOf(to.file()).equals(Util.makeLogName(hole.anchor()))) {
            return false;
        }
        try (LogFileReader reader = new LogFileReader(to.file(), LogScan.FULL_SPEED)) {
            long last = records.get(records.size() - 1).zxid();
            return reader.headerValid() && (last == hole.anchor() - 1 || last == reader.link(hole.anchor()));
        }
    }

    /** Where the padding starts. */
    private static long contentEnd(Path path) throws IOException {
        try (SteadyFile file = SteadyFile.read(path)) {
            ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
            byte[] zeros = new byte[BLOCK_BYTES];
            for (long end = file.size(); end > 0; end -= BLOCK_BYTES) {
                long start = Math.max(0, end - BLOCK_BYTES);
                int length = file.fill(block.clear().limit((int) (end - start)), start);
                if (!Arrays.equals(block.array(), 0, length, zeros, 0, length)) {
                    while (block.get(length - 1) == 0) {
                        length--;
                    }
                    return start + length;
                }
            }
            return 0;
        }
    }
}
