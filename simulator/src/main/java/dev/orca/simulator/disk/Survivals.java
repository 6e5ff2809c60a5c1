package dev.orca.simulator.disk;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.Adler32;
import java.util.zip.CRC32C;

/** Reads what a power cut would be sure to leave on a volume, with none of the server's code. */
public final class Survivals {
    private static final int LOG_HEADER_BYTES = 16;
    private static final int RECORD_PREFIX_BYTES = 12;
    private static final int ZXID_AT = 12;
    private static final byte[] CLEAR_MARKER = clearMarker();

    @SuppressWarnings("ArrayRecordComponent")
    private record Parsed(byte[] bytes, long zxid) {}

    private final Map<StoredFile, Parsed> parsed = new HashMap<>();
    private final Volume volume;
    private int readAt = -1;
    private long lastZxid;
    private long lastSnapshot;
    private boolean ownsUp;
    private boolean inChange;

    public Survivals(Volume volume) {
        this.volume = volume;
    }

    /** The newest in any log or snapshot. */
    public long lastZxid() {
        read();
        return lastZxid;
    }

    /** A witness holds nothing at or below it. */
    public long lastSnapshot() {
        read();
        return lastSnapshot;
    }

    /** Whether a start would know that it may lack something. */
    public boolean ownsUp() {
        read();
        return ownsUp;
    }

    /** Whether a start would first finish a change of its files. */
    public boolean inChange() {
        read();
        return inChange;
    }

    private void read() {
        if (readAt == volume.changes()) {
            return;
        }
        readAt = volume.changes();
        lastZxid = 0;
        lastSnapshot = 0;
        entries(volume.logs()).forEach((name, inode) -> {
            if (name.startsWith("snapshot.")) {
                lastZxid = Math.max(lastZxid, zxidIn(name));
                lastSnapshot = Math.max(lastSnapshot, zxidIn(name));
            } else if (name.startsWith("log.") && inode instanceof StoredFile log) {
                lastZxid = Math.max(lastZxid, lastRecordOf(log));
            }
        });
        Map<String, Inode> side = entries(Volume.SIDE);
        inChange = side.containsKey("change");
        ownsUp = inChange
                || !(side.get("marker") instanceof StoredFile marker && Arrays.equals(marker.forced(), CLEAR_MARKER));
    }

    private Map<String, Inode> entries(String folder) {
        return volume.data().forced().get(folder) instanceof Folder found ? found.forced() : Map.of();
    }

    static long zxidIn(String name) {
        int start = name.indexOf('.') + 1;
        int end = name.indexOf('.', start);
        return Long.parseLong(name, start, end < 0 ? name.length() : end, 16);
    }

    private long lastRecordOf(StoredFile file) {
        Parsed known = parsed.get(file);
        if (known == null || known.bytes() != file.forced()) {
            known = new Parsed(file.forced(), lastRecordIn(ByteBuffer.wrap(file.forced())));
            parsed.put(file, known);
        }
        return known.zxid();
    }

    private static long lastRecordIn(ByteBuffer log) {
        long last = 0;
        for (int at = LOG_HEADER_BYTES; endOfRecord(log, at) != 0; at = endOfRecord(log, at)) {
            long zxid = log.getLong(at + RECORD_PREFIX_BYTES + ZXID_AT);
            // A torn record can have both of its ends, and an unwritten sector in the place of its zxid.
            last = zxid > last || passesChecksum(log, at) ? zxid : last;
        }
        return last;
    }

    private static boolean passesChecksum(ByteBuffer log, int record) {
        Adler32 checksum = new Adler32();
        checksum.update(log.slice(record + RECORD_PREFIX_BYTES, log.getInt(record + Long.BYTES)));
        return checksum.getValue() == log.getLong(record);
    }

    /** Where the next record would start. */
    static int endOfRecords(ByteBuffer log) {
        int next = LOG_HEADER_BYTES;
        while (endOfRecord(log, next) != 0) {
            next = endOfRecord(log, next);
        }
        return next;
    }

    /** Zero if none starts there. */
    private static int endOfRecord(ByteBuffer log, int start) {
        if (start + RECORD_PREFIX_BYTES >= log.limit()) {
            return 0;
        }
        int length = log.getInt(start + Long.BYTES);
        long end = (long) start + RECORD_PREFIX_BYTES + length;
        return length > 0 && end < log.limit() && log.get((int) end) == 'B' ? (int) end + 1 : 0;
    }

    private static byte[] clearMarker() {
        ByteBuffer marker = ByteBuffer.allocate(20).putInt(0x4f4d524b).putInt(1).putLong(0);
        CRC32C checksum = new CRC32C();
        checksum.update(marker.array(), 0, marker.position());
        return marker.putInt((int) checksum.getValue()).array();
    }
}
