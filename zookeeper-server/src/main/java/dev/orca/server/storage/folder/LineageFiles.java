package dev.orca.server.storage.folder;

import dev.orca.cad.Lineage;
import dev.orca.core.wire.LineageCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/**
 * This server's {@link Lineage}. Any thread may change it without waiting for the disk; the monitor guards the files.
 *
 * <p>The durable zxid changes all the time, so it has a file of its own that is overwritten in place. Losing either
 * file only loses protection.
 */
public final class LineageFiles {
    private static final String LINEAGE_FILE = "lineage";
    private static final String DURABLE_FILE = "durable";
    private static final int VERSION = 1;

    /** What the files hold, and what is wrong with them. */
    public record Reading(Lineage lineage, List<String> flaws) {}

    private final Path lineageFile;
    private final Path durableFile;
    private final AtomicReference<Lineage> current = new AtomicReference<>(Lineage.NONE);
    private Lineage written = Lineage.NONE;
    private boolean unforced;

    public LineageFiles(DataFolder folder) {
        this.lineageFile = folder.sideDir().resolve(LINEAGE_FILE);
        this.durableFile = folder.sideDir().resolve(DURABLE_FILE);
    }

    public Reading read() throws IOException {
        List<String> flaws = new ArrayList<>();
        Lineage lineage = Lineage.NONE;
        Optional<ByteBuffer> payload = payloadOf(lineageFile, flaws);
        if (payload.isPresent()) {
            lineage = LineageCodec.decode(payload.get());
        }
        long durable = payloadOf(durableFile, flaws).map(ByteBuffer::getLong).orElse(0L);
        return new Reading(lineage.withDurable(durable), flaws);
    }

    private static Optional<ByteBuffer> payloadOf(Path file, List<String> flaws) throws IOException {
        try {
            return SideFile.read(file, VERSION).map(ByteBuffer::wrap);
        } catch (SideFile.DamagedException e) {
            flaws.add(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /**
     * Reads the files at a start, and returns what was wrong with them.
     *
     * @param zooKeeperRan ZooKeeper has entered an epoch on this folder, and may have dropped anything with good reason
     */
    public synchronized List<String> open(boolean zooKeeperRan) throws IOException {
        Reading found = read();
        written = found.lineage();
        current.set(zooKeeperRan ? Lineage.NONE.withId(written.id().withBound(false)) : written);
        if (!found.flaws().isEmpty()) {
            rewrite();
        }
        save();
        return found.flaws();
    }

    /** Rewrites from memory the files that have gone bad, and returns what was wrong with them. */
    public synchronized List<String> mend() throws IOException {
        List<String> flaws = read().flaws();
        if (!flaws.isEmpty()) {
            rewrite();
        }
        return flaws;
    }

    /** Fits the lineage to a history that has been loaded whole. */
    public void loaded(long currentEpoch, long lastZxid) throws IOException {
        if (currentEpoch == 0) {
            // The folder is empty, or a standalone server's, which commits all that it logs.
            change(old -> Lineage.NONE.withDurable(lastZxid));
        } else {
            change(old -> old.durable() > lastZxid ? old.withDurable(lastZxid) : old);
        }
        save();
    }

    public Lineage get() {
        return Objects.requireNonNull(current.get());
    }

    /** Takes effect at once, and is on disk after the next {@link #save}. The function may run more than once. */
    public void change(UnaryOperator<Lineage> edit) {
        current.updateAndGet(edit);
    }

    /** Makes all changes so far outlive a kill, and all but the durable zxid a power cut too. */
    public synchronized void write() throws IOException {
        Lineage next = get();
        if (!next.withDurable(0).equals(written.withDurable(0))) {
            writeLineage(next);
        }
        if (next.durable() != written.durable()) {
            overwriteDurable(next);
        }
        written = next;
    }

    /** Makes all changes so far outlive a power cut. */
    public synchronized void save() throws IOException {
        write();
        if (unforced && Files.exists(durableFile)) {
            try (SteadyFile file = SteadyFile.edit(durableFile)) {
                file.force(false);
            }
        }
        unforced = false;
    }

    private void rewrite() throws IOException {
        Lineage next = get();
        writeLineage(next);
        SideFile.write(durableFile, VERSION, durableOf(next));
        written = next;
    }

    private void writeLineage(Lineage next) throws IOException {
        SideFile.write(lineageFile, VERSION, LineageCodec.encode(next.withDurable(0)));
    }

    private void overwriteDurable(Lineage next) throws IOException {
        if (next.durable() < written.durable() || !Files.exists(durableFile)) {
            SideFile.write(durableFile, VERSION, durableOf(next));
            return;
        }
        try (SteadyFile file = SteadyFile.edit(durableFile)) {
            file.write(ByteBuffer.wrap(SideFile.frame(VERSION, durableOf(next))), 0);
        }
        unforced = true;
    }

    private static byte[] durableOf(Lineage lineage) {
        return ByteBuffer.allocate(Long.BYTES).putLong(lineage.durable()).array();
    }
}
