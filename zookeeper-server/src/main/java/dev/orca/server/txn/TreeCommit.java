package dev.orca.server.txn;

import dev.orca.tree.Change;
import dev.orca.core.Commit;
import java.util.List;
import org.apache.zookeeper.server.Request;
import dev.orca.server.tree.Txns;

import org.apache.zookeeper.server.DataTree.ProcessTxnResult;

/** A {@link Commit} as ZooKeeper needs it for the reply. */
public record TreeCommit(Request transaction, ProcessTxnResult result, int bytes) implements Commit {
    public List<Change> changes() {
        return result instanceof Txns.Result applied ? applied.changes() : List.of();
    }
}
