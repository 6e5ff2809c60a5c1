package org.apache.zookeeper.server;

import dev.orca.server.tree.FrozenTree;
import dev.orca.tree.DamagedTreeException;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.jute.InputArchive;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.Util;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Stands in for the calls of ZooKeeper's that an {@link OrcaTree} needs made differently. Internal to Orca. */
@NullMarked
public final class OrcaTreeCalls {
    private OrcaTreeCalls() {}

    /** The sessions, which ZooKeeper has just read, are part of each version. Its tools load trees of its own. */
    public static void deserialize(DataTree tree, InputArchive archive, String tag, Map<Long, Integer> sessions)
            throws IOException {
        if (tree instanceof OrcaTree orca) {
            orca.load(sessions, archive);
        } else {
            tree.deserialize(archive, tag);
        }
    }

    /** A standalone server's snapshot is one version too. */
    public static File save(
            FileTxnSnapLog files, DataTree tree, ConcurrentHashMap<Long, Integer> sessions, boolean force)
            throws IOException {
        if (tree instanceof OrcaTree orca) {
            FrozenTree frozen = orca.freeze();
            // ZooKeeper replaces a snapshot of the same zxid even with one that breaks off.
            if (new File(files.getSnapDir(), Util.makeSnapshotName(frozen.lastProcessedZxid)).exists()) {
                frozen.verify();
            }
            return files.save(frozen, frozen.sessions(), force);
        }
        return files.save(tree, sessions, force);
    }

    /** ZooKeeper logs whatever a request throws, and tells the client that it was malformed. This one must move on. */
    public static void logUnlessDamage(Logger log, String format, @Nullable Object first, @Nullable Object second) {
        if (second instanceof DamagedTreeException damage) {
            throw damage;
        }
        log.error(format, first, second);
    }
}
