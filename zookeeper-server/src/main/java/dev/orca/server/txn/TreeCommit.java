package dev.orca.server.txn;

import dev.orca.core.Commit;
import dev.orca.server.tree.Txns;
import dev.orca.tree.Change;
import java.util.List;
import org.apache.zookeeper.server.DataTree.ProcessTxnResult;
import org.apache.zookeeper.server.Request;

/** A {@link Commit} as ZooKeeper needs it for the reply. */
public record TreeCommit(Request transaction, ProcessTxnResult result, int bytes) implements Commit {
    public List<Change> changes() {
        return result instanceof Txns.Result applied ? applied.changes() : List.of();
    }
}
