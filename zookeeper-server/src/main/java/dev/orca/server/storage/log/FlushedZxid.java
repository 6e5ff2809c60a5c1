package dev.orca.server.storage.log;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SideFile;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.run.RunStamp;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The side file that says how far the log is known to be on disk. A record missing at or below that zxid is damage; one
 * above it may be a write that a crash interrupted.
 *
 * <p>It is written after each fsync of the log but is forced only now and then, so it may lag and never leads.
 * Two slots in separate sectors take turns, so a torn write leaves the other. They are mapped, since a system
 * call for each fsync costs a busy server several percent of its CPU.
 */
public final class FlushedZxid implements Closeable {
    public static final String FILE_NAME = "flushed";

    private static final Logger LOG = LoggerFactory.getLogger(FlushedZxid.class);
    private static final int VERSION = 1;
    private static final int SLOT_SPACING = 512;
    private static final int PAYLOAD_BYTES = Long.BYTES + 1;

    /**
     * What the file says.
     *
     * @param writing false after a clean stop: whatever follows the flushed zxid then, ZooKeeper wrote
     */
    public record Reading(long zxid, boolean writing) {
        public static final Reading UNKNOWN = new Reading(Zxids.NONE, false);
    }

    private final Path path;
    private final RunStamp stamp;

    // Guarded by this.
    private @Nullable SteadyFile file;
    private @Nullable ByteBuffer slots;
    private long zxid = Zxids.NONE;
    private int slot;
    private boolean dirty;
    private @Nullable IOException failure;

    public FlushedZxid(DataFolder folder, RunStamp stamp) {
        this.path = folder.sideDir().resolve(FILE_NAME);
        this.stamp = stamp;
    }

    /** Unknown if the file is missing. Throws {@link SideFile.DamagedException} if neither slot can be read. */
    public static Reading read(DataFolder folder) throws IOException {
        Path path = folder.sideDir().resolve(FILE_NAME);
        if (!Files.exists(path)) {
            return Reading.UNKNOWN;
        }
        byte[] content = Arrays.copyOf(SteadyFile.head(path, 2 * SLOT_SPACING), 2 * SLOT_SPACING);
        return Stream.of(0, SLOT_SPACING)
                .flatMap(offset -> parseSlot(path, content, offset).stream())
                .max(Comparator.comparingLong(Reading::zxid))
                .orElseThrow(() -> new SideFile.DamagedException(path, "fails its checksum"));
    }

    private static Optional<Reading> parseSlot(Path path, byte[] content, int offset) {
        try {
            byte[] slot = Arrays.copyOfRange(content, offset, offset + SideFile.framedLength(PAYLOAD_BYTES));
            ByteBuffer payload = ByteBuffer.wrap(SideFile.unframe(path, VERSION, slot));
            return Optional.of(new Reading(payload.getLong(), payload.get() != 0));
        } catch (SideFile.DamagedException e) {
            return Optional.empty();
        }
    }

    /** Replaces the file durably. The only way to lower the flushed zxid. */
    public static void write(DataFolder folder, Reading reading) throws IOException {
        write(folder.sideDir().resolve(FILE_NAME), reading);
    }

    private static void write(Path path, Reading reading) throws IOException {
        byte[] slot = encode(reading);
        SteadyFile.replace(
                path,
                ByteBuffer.allocate(2 * SLOT_SPACING)
                        .put(0, slot)
                        .put(SLOT_SPACING, slot)
                        .array());
    }

    private static byte[] encode(Reading reading) {
        ByteBuffer payload = ByteBuffer.allocate(PAYLOAD_BYTES).putLong(reading.zxid());
        return SideFile.frame(
                VERSION, payload.put((byte) (reading.writing() ? 1 : 0)).array());
    }

    /** Starts following a log that is on disk up to the given zxid. */
    public synchronized void startAt(long flushedZxid) throws IOException {
        close();
        write(path, new Reading(flushedZxid, true));
        stamp.begin();
        file = SteadyFile.edit(path);
        slots = SteadyFile.map(path);
        zxid = flushedZxid;
    }

    public synchronized long zxid() {
        return zxid;
    }

    /** Throws once the file could not be forced or mended: records above a zxid that stands still have no guard. */
    synchronized void advance(long flushedZxid) throws IOException {
        if (failure != null) {
            throw new IOException("cannot keep " + path + " up to date: " + failure, failure);
        }
        ByteBuffer mapped = slots;
        if (mapped != null && flushedZxid > zxid) {
            slot ^= 1;
            mapped.put(slot * SLOT_SPACING, encode(new Reading(flushedZxid, true)));
            zxid = flushedZxid;
            dirty = true;
        }
    }

    /** Forces the flushed zxid if it has moved, without holding up {@link #advance}. */
    public void force() throws IOException {
        SteadyFile moved;
        synchronized (this) {
            moved = dirty ? file : null;
            dirty = false;
        }
        if (moved != null) {
            try {
                moved.force(false);
            } catch (ClosedChannelException e) {
                LOG.debug("The flushed zxid was replaced meanwhile, which forces it too", e);
            } catch (IOException e) {
                throw fail(e);
            }
        }
    }

    private synchronized IOException fail(IOException cause) {
        failure = cause;
        stamp.eraseCopy();
        return cause;
    }

    /** Rewrites the file if it no longer says what it should, and tells what was wrong. */
    public synchronized Optional<String> mend(DataFolder folder) throws IOException {
        String flaw = path + " is missing or out of date";
        try {
            if (read(folder).zxid() == zxid) {
                return Optional.empty();
            }
        } catch (SideFile.DamagedException e) {
            flaw = String.valueOf(e.getMessage());
        }
        try {
            startAt(zxid);
        } catch (IOException e) {
            throw fail(e);
        }
        return Optional.of(flaw);
    }

    /** Notes a clean stop. The log must be forced. */
    public synchronized void stop() throws IOException {
        if (file != null) {
            restAt(new Reading(zxid, false));
        }
    }

    /** Stops following the log, and leaves a zxid on disk that no power cut can set back. */
    public synchronized void restAt(Reading reading) throws IOException {
        close();
        write(path, reading);
        stamp.end();
    }

    /** True if the last run may have flushed, and acknowledged, more than the file says. */
    public synchronized boolean mayLag() {
        return stamp.mayHaveLostPower();
    }

    @Override
    public synchronized void close() throws IOException {
        if (file != null) {
            file.close();
            file = null;
            slots = null;
        }
    }
}
