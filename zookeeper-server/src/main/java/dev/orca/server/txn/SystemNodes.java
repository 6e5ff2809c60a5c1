package dev.orca.server.txn;

import dev.orca.tree.Owners;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.BadArgumentsException;
import org.apache.zookeeper.KeeperException.NoAuthException;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.StatsTrack;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.server.InlinePrep;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the writes that ZooKeeper accepts and then cannot apply, most of them to its own nodes. One such transaction
 * would stop every ZooKeeper server that has this log, and again at each start.
 *
 * @param keepsEpochEnds whether {@link EpochEnds} are in use, which no client may change
 */
record SystemNodes(boolean keepsEpochEnds) implements InlinePrep.Guard {
    private static final String LIMITS = "/" + Quotas.limitNode;
    private static final String USAGE = "/" + Quotas.statNode;

    @Override
    public void check(@Nullable Record write) throws KeeperException {
        if (write instanceof SetDataRequest set) {
            checkValue(set.getPath(), set.getData());
        } else if (write instanceof CreateRequest create) {
            checkName(create.getPath());
        } else if (write instanceof CreateTTLRequest create) {
            checkName(create.getPath());
            // ZooKeeper checks the TTL only if the flags ask for one, and uses it in any case.
            if (!Owners.isValidTtl(create.getTtl())) {
                throw new BadArgumentsException(create.getPath());
            }
        } else if (write instanceof DeleteRequest delete) {
            checkName(delete.getPath());
        }
    }

    /** ZooKeeper takes the limited path from what follows the quota node's name, and here nothing does. */
    private static void checkName(@Nullable String path) throws BadArgumentsException {
        if (path != null
                && path.startsWith(Quotas.procZookeeper)
                && path.endsWith(LIMITS)
                && path.length() - LIMITS.length() <= Quotas.quotaZookeeper.length()) {
            throw new BadArgumentsException(path);
        }
    }

    private void checkValue(@Nullable String path, byte @Nullable [] value) throws KeeperException {
        if (path == null || !path.startsWith(Quotas.quotaZookeeper)) {
            return;
        }
        if (keepsEpochEnds && path.equals(EpochEnds.PATH)) {
            throw new NoAuthException();
        }
        if (path.endsWith(USAGE) && !isUsage(value)) {
            throw new BadArgumentsException(path);
        }
    }

    /** ZooKeeper parses it at each write under the quota. */
    private static boolean isUsage(byte @Nullable [] value) {
        try {
            var unused = new StatsTrack(value);
            return true;
        } catch (RuntimeException e) {
            return false;
        }
    }
}
