package dev.orca.server.storage.log;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the log files, which visits each good record above a base zxid and notes each hole.
 *
 * <p>A record's predecessor follows from its number, except at the start of an epoch. There it is the record that lies
 * next to it in the file, or the file's link. ZooKeeper's files have no link and may resume after a snapshot from the
 * leader, so there a snapshot in between counts as the predecessor.
 */
public final class LogScan {
    /** Sees the records in order. */
    public interface Visitor {
        /** The predecessor is none if damage hides it. Returns false to end the scan. */
        boolean visit(LogFileReader record, long predecessor) throws IOException;
    }

    public static final LongConsumer FULL_SPEED = bytes -> {};

    private final long base;
    private final long through;
    private final NavigableMap<Long, Path> logs;
    private final NavigableSet<Long> snapshots;
    private final List<Hole> holes = new ArrayList<>();
    private long lastRecord = Zxids.NONE;
    private Hole.@Nullable Spot lastEnd;
    private long spoiltZxid = Zxids.NONE;
    private long lastByZooKeeper = Zxids.NONE;
    private long txns;
    private long bytes;
    private boolean done;

    /** Prepares to scan the records above {@code base}, up to and including {@code through}. */
    public LogScan(DataFolder folder, long base, long through) throws IOException {
        this.base = base;
        this.through = through;
        NavigableMap<Long, Path> all = folder.logs();
        Long first = all.floorKey(base);
        logs = first == null || all.containsKey(base + 1) ? all.tailMap(base, false) : all.tailMap(first, true);
        snapshots = new TreeSet<>(folder.snapshots().keySet());
    }

    /** Takes a log without links that starts an epoch to start from the empty tree. */
    public LogScan trustingEmptyStart() {
        snapshots.add(0L);
        return this;
    }

    public LogScan run() throws IOException {
        return run((record, predecessor) -> true, FULL_SPEED);
    }

    public LogScan run(Visitor visitor, LongConsumer pace) throws IOException {
        done = base >= through;
        for (Map.Entry<Long, Path> log : logs.entrySet()) {
            if (!done) {
                try (LogFileReader reader = new LogFileReader(log.getValue(), pace)) {
                    scanFile(log.getKey(), log.getValue(), reader, visitor);
                }
            }
        }
        return this;
    }

    private void scanFile(long name, Path path, LogFileReader reader, Visitor visitor) throws IOException {
        boolean first = true;
        while (!done) {
            long expectedAt = reader.end();
            boolean adjacent = reader.next();
            if (!adjacent && !first && continuesInNextFile(name)) {
                return;
            }
            if (!adjacent && !reader.skipDamage(Math.max(lastRecord, name - 1))) {
                long claimed = reader.spoiltLastRecord();
                spoiltZxid = claimed == Zxids.NONE ? spoiltZxid : first ? name : claimed;
                return;
            }
            boolean clean = adjacent && (!first || reader.headerValid());
            // ZooKeeper can log a transaction twice around a change of leader.
            if (reader.zxid() > lastRecord) {
                long predecessor = predecessor(reader, adjacent, first);
                if (reader.zxid() > base) {
                    noteHole(path, reader, predecessor, clean, first && !reader.headerValid() ? 0 : expectedAt);
                    take(reader, predecessor, visitor);
                }
                if (reader.zxid() > through) {
                    return;
                }
                lastRecord = reader.zxid();
            }
            lastEnd = new Hole.Spot(path, reader.end());
            spoiltZxid = Zxids.NONE;
            first = false;
        }
    }

    private void take(LogFileReader reader, long predecessor, Visitor visitor) throws IOException {
        done = reader.zxid() >= through;
        if (reader.zxid() <= through) {
            txns++;
            bytes += reader.end() - reader.start();
            lastByZooKeeper = reader.writtenByZooKeeper() ? reader.zxid() : lastByZooKeeper;
            done |= !visitor.visit(reader, predecessor);
        }
    }

    /** Spares reading a finished file's padding. */
    private boolean continuesInNextFile(long name) {
        return Objects.equals(logs.higherKey(name), lastRecord + 1);
    }

    private long predecessor(LogFileReader reader, boolean adjacent, boolean first) {
        long zxid = reader.zxid();
        if (!Zxids.opensEpoch(zxid)) {
            return zxid - 1;
        }
        if (!adjacent) {
            return Zxids.NONE;
        }
        if (!reader.writtenByZooKeeper()) {
            return first ? reader.link(zxid) : lastRecord;
        }
        Long snapshot = snapshots.lower(zxid);
        return spoiltZxid != Zxids.NONE ? Zxids.NONE : Math.max(lastRecord, snapshot == null ? Zxids.NONE : snapshot);
    }

    private void noteHole(Path path, LogFileReader reader, long predecessor, boolean clean, long badFrom)
            throws IOException {
        long have = lastZxid();
        boolean follows = reader.zxid() == have + 1 || (predecessor != Zxids.NONE && predecessor <= have);
        if (follows && clean) {
            return;
        }
        boolean blank = spoiltZxid == Zxids.NONE && (clean || reader.hasUnwrittenSector(badFrom, reader.start()));
        Hole.Kind kind = follows ? Hole.Kind.HARMLESS : blank ? Hole.Kind.BLANK : Hole.Kind.GARBLED;
        holes.add(new Hole(have, reader.zxid(), lastEnd, new Hole.Spot(path, reader.start()), kind));
    }

    /** Every hole that has a good record after it. */
    public List<Hole> holes() {
        return holes;
    }

    /** The holes that cost transactions, and one at the end if the log stops short of {@code expected}. */
    public List<Hole> losses(long expected) {
        List<Hole> losses = new ArrayList<>(holes);
        losses.removeIf(hole -> hole.kind() == Hole.Kind.HARMLESS);
        if (lastZxid() < expected
                && (holes.isEmpty() || holes.get(holes.size() - 1).anchor() <= expected)) {
            Hole.Kind kind = spoiltZxid == Zxids.NONE ? Hole.Kind.BLANK : Hole.Kind.GARBLED;
            losses.add(new Hole(lastZxid(), expected, lastEnd, null, kind));
        }
        return losses;
    }

    /** The last good record, or the base if that is higher. */
    public long lastZxid() {
        return Math.max(base, lastRecord);
    }

    /** Where the last good record ends. */
    public Hole.@Nullable Spot lastEnd() {
        return lastEnd;
    }

    /** The zxid of a record at the very end that was written in full and is now bad, as far as it can be told. */
    public long spoiltLastZxid() {
        if (spoiltZxid == Zxids.NONE) {
            return Zxids.NONE;
        }
        return spoiltZxid > lastRecord && Zxids.opensEpoch(spoiltZxid) ? spoiltZxid : Math.max(lastRecord, 0) + 1;
    }

    public long lastByZooKeeper() {
        return lastByZooKeeper;
    }

    public long txns() {
        return txns;
    }

    public long bytes() {
        return bytes;
    }

    /** Whether the newest log with a header is Orca's. */
    public static boolean orcaWroteLast(DataFolder folder) throws IOException {
        for (Path log : folder.logs().descendingMap().values()) {
            try (LogFileReader reader = new LogFileReader(log, FULL_SPEED)) {
                if (reader.headerValid()) {
                    return !reader.writtenByZooKeeper();
                }
            }
        }
        return false;
    }
}
