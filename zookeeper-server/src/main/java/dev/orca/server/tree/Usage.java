package dev.orca.server.tree;

import dev.orca.tree.Applied;
import dev.orca.tree.Change;
import dev.orca.tree.Outcome;
import dev.orca.tree.Txn;
import org.apache.zookeeper.audit.AuditConstants;
import org.apache.zookeeper.audit.AuditEvent;
import org.apache.zookeeper.audit.ZKAuditProvider;
import org.apache.zookeeper.metrics.SummarySet;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.ServerMetrics;

/** What ZooKeeper's tree tells the metrics and the audit log about its use. */
final class Usage {
    /** Static, as ZooKeeper's metrics are. A namespace is the first name in a path. */
    private static final Labels NAMESPACES = new Labels(10_000, "other_namespaces");

    private Usage() {}

    static void read(String path, long bytes) {
        count(ServerMetrics.getMetrics().READ_PER_NAMESPACE, path, bytes + DataTree.STAT_OVERHEAD_BYTES);
    }

    static void wrote(Txn txn, Applied applied) {
        if (!(txn instanceof Txn.SetAcl)) {
            countValues(applied.outcome());
        }
        for (Change change : applied.changes()) {
            if (change.kind() == Change.Kind.DELETED) {
                count(ServerMetrics.getMetrics().WRITE_PER_NAMESPACE, change.path(), 0);
                if (txn instanceof Txn.CloseSession close && ZKAuditProvider.isAuditEnabled()) {
                    auditExpiry(close.session(), change.path());
                }
            }
        }
    }

    private static void countValues(Outcome outcome) {
        if (outcome.stat() != null && outcome.path() != null) {
            count(
                    ServerMetrics.getMetrics().WRITE_PER_NAMESPACE,
                    outcome.path(),
                    outcome.stat().dataLength());
        }
        outcome.parts().forEach(Usage::countValues);
    }

    private static void auditExpiry(long session, String path) {
        ZKAuditProvider.log(
                ZKAuditProvider.getZKUser(),
                AuditConstants.OP_DEL_EZNODE_EXP,
                path,
                null,
                null,
                "0x" + Long.toHexString(session),
                null,
                AuditEvent.Result.SUCCESS);
    }

    private static void count(SummarySet metric, String path, long bytes) {
        int end = path.indexOf('/', 1);
        if (path.length() > 1) {
            metric.add(NAMESPACES.label(path.substring(1, end < 0 ? path.length() : end)), path.length() + bytes);
        }
    }
}
