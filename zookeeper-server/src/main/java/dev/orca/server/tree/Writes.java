package dev.orca.server.tree;

import dev.orca.tree.Applied;
import dev.orca.tree.Outcome;
import dev.orca.tree.Txn;
import java.util.Objects;
import org.apache.zookeeper.KeeperException.NoNodeException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Changes to the tree, with the events, metrics and audit lines that follow them. */
public record Writes(LiveTree tree, Watches watches) {
    /** @param atomically runs before any other thread can see the change */
    public Applied apply(long zxid, long time, Txn txn, Runnable atomically) {
        Applied applied;
        synchronized (tree) {
            applied = tree.apply(zxid, time, txn);
            atomically.run();
        }
        return announce(txn, applied, zxid);
    }

    /** A change that is in no log. It leaves the tree's zxid alone. */
    public Outcome applyDirectly(long zxid, long time, Txn txn) {
        if (txn instanceof Txn.SetData set && set.path().equals(ZooDefs.CONFIG_NODE) && set.value() != null) {
            return announce(txn, tree.setConfig(set.value(), zxid, time), zxid).outcome();
        }
        return apply(zxid, time, txn, () -> {}).outcome();
    }

    /** The same, for a change that needs its znode or that one's parent. Returns the stat that it leaves. */
    public @Nullable Stat applyToExisting(long zxid, long time, Txn txn) throws NoNodeException {
        Outcome outcome = applyDirectly(zxid, time, txn);
        if (outcome.error() != Outcome.OK) {
            throw new NoNodeException(Objects.toString(outcome.path()));
        }
        return outcome.stat() == null ? null : Jute.stat(outcome.stat());
    }

    private Applied announce(Txn txn, Applied applied, long zxid) {
        Usage.wrote(txn, applied);
        watches.fire(tree, applied.changes(), zxid);
        return applied;
    }
}
