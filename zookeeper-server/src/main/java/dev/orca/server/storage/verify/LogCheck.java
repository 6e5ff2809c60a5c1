package dev.orca.server.storage.verify;

import dev.orca.core.Zxids;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.log.LogScan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Tells which holes in the log are damage, also beneath the newest snapshot, where a start does not look. */
public final class LogCheck {
    private LogCheck() {}

    /** The holes up to {@code through}, leaving out what a purge by hand or ZooKeeper's own resync leaves behind. */
    public static List<Hole> findHoles(
            DataFolder folder, long base, long through, long newestSnapshot, LongConsumer pace) throws IOException {
        LogScan scan = new LogScan(folder, base, through).run((record, predecessor) -> true, pace);
        List<Hole> holes = new ArrayList<>();
        for (Hole hole : scan.holes()) {
            boolean superseded = hole.kind() == Hole.Kind.BLANK && hole.anchor() <= successorOf(newestSnapshot, hole);
            boolean expected = superseded && (hole.from() == null || hole.anchor() <= scan.lastByZooKeeper());
            if (hole.anchor() <= through && !expected) {
                holes.add(hole);
            }
        }
        if (Math.max(scan.lastZxid(), newestSnapshot) < through) {
            holes.add(new Hole(scan.lastZxid(), through, scan.lastEnd(), null, Hole.Kind.BLANK));
        }
        return holes;
    }

    /** The first zxid that the snapshot does not hold, as far as this hole is concerned. */
    private static long successorOf(long snapshot, Hole hole) {
        return Zxids.opensEpoch(hole.anchor()) && hole.after() < snapshot
                ? Math.max(snapshot + 1, hole.anchor())
                : snapshot + 1;
    }
}
