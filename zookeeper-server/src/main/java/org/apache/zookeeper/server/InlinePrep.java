package org.apache.zookeeper.server;

import dev.orca.core.Zxids;
import dev.orca.server.link.Limits;
import dev.orca.server.link.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.common.Time;
import org.apache.zookeeper.server.ZooKeeperServer.ChangeRecord;
import org.apache.zookeeper.txn.CloseSessionTxn;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.SetACLTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** ZooKeeper's step from a request to a transaction, on the caller's thread instead of its own. Internal to Orca. */
@NullMarked
public final class InlinePrep extends PrepRequestProcessor {
    private static final int MAX_UTF8_BYTES_PER_CHAR = 3;

    /** Sees each write, and each part of a multi, before ZooKeeper does. */
    public interface Guard {
        void check(@Nullable Record write) throws KeeperException;
    }

    private final Guard guard;

    public InlinePrep(ZooKeeperServer server, Guard guard) {
        super(server, new RequestProcessor() {
            @Override
            public void processRequest(Request request) {}

            @Override
            public void shutdown() {}
        });
        this.guard = guard;
    }

    /** Fills in the request's transaction and returns it serialised, or null if the request is no write. */
    public byte @Nullable [] prepare(Request request, long lastProposed) {
        request.prepStartTime = Time.currentElapsedTime();
        ServerMetrics.getMetrics().PREP_PROCESSOR_QUEUED.add(1);
        if (Zxids.counter(zks.getZxid() + 1) == 0) {
            // A standalone server counts on into the next epoch, whose zxid zero is no transaction's.
            zks.getNextZxid();
        }
        try {
            pRequest(request);
        } catch (RequestProcessorException e) {
            throw new IllegalStateException(e);
        }
        if (request.getHdr() == null) {
            return null;
        }
        if (request.zxid <= lastProposed || Zxids.counter(request.zxid) == 0) {
            // ZooKeeper gives a request that it cannot parse the zxid of the one before.
            request.zxid = zks.getNextZxid();
            request.getHdr().setZxid(request.zxid);
        }
        if (request.type == OpCode.multi && request.getHdr().getType() == OpCode.error) {
            // ZooKeeper rolls back a multi that it refuses, but not one that breaks off at a malformed part.
            forgetChanges(request);
        }
        byte[] bytes = serialise(request);
        if (bytes.length <= Limits.MAX_DATA_BYTES) {
            return bytes;
        }
        // No server could read this back, from the wire or from its own log.
        if (request.getTxn() instanceof CloseSessionTxn close) {
            request.setTxn(new CloseSessionTxn(thoseThatFit(close.getPaths2Delete())));
        } else {
            refuse(request);
        }
        return serialise(request);
    }

    private static byte[] serialise(Request request) {
        return Records.serialise(request.getHdr(), request.getTxn(), request.getTxnDigest());
    }

    /** A change by no session, to a node that no client may change and that the digest leaves out. */
    public Request own(SetDataTxn change) {
        TxnHeader header = new TxnHeader(0, 0, zks.getNextZxid(), Time.currentWallTime(), OpCode.setData);
        return new Request(header, change, null);
    }

    @Override
    protected void pRequest2Txn(int type, long zxid, Request request, @Nullable Record record)
            throws KeeperException, IOException, RequestProcessorException {
        if (request.getHdr() == null) {
            // Without a header, a refusal would make no transaction, and so get no answer.
            request.setHdr(new TxnHeader(request.sessionId, request.cxid, zxid, Time.currentWallTime(), type));
        }
        guard.check(record);
        super.pRequest2Txn(type, zxid, request, record);
        if (type == OpCode.setACL && request.getTxn() instanceof SetACLTxn set) {
            // ZooKeeper goes on checking writes against the old ACL for as long as the znode has uncommitted changes.
            synchronized (zks.outstandingChanges) {
                Objects.requireNonNull(zks.outstandingChangesForPath.get(set.getPath())).acl = set.getAcl();
            }
        } else if (type == OpCode.closeSession) {
            uncountEphemerals(zxid);
        }
    }

    /** ZooKeeper goes on counting them as children until the close commits, and so refuses to delete an empty parent. */
    private void uncountEphemerals(long zxid) {
        synchronized (zks.outstandingChanges) {
            List<String> deleted = new ArrayList<>();
            for (Iterator<ChangeRecord> newestFirst = zks.outstandingChanges.descendingIterator();
                    newestFirst.hasNext(); ) {
                ChangeRecord change = newestFirst.next();
                if (change.zxid != zxid) {
                    break;
                }
                if (change.stat == null) {
                    deleted.add(change.path);
                }
            }
            for (String path : deleted) {
                changeTo(path.substring(0, path.lastIndexOf('/')), zxid).childCount--;
            }
        }
    }

    /** This transaction's change to a parent, which ZooKeeper notes only for the sake of its digest. */
    private ChangeRecord changeTo(String parent, long zxid) {
        ChangeRecord pending = zks.outstandingChangesForPath.get(parent);
        if (pending != null && pending.zxid == zxid) {
            return pending;
        }
        if (pending == null) {
            DataNode node = zks.getZKDatabase().getNode(parent);
            pending = new ChangeRecord(
                    -1,
                    parent,
                    node.stat,
                    node.getChildren().size(),
                    zks.getZKDatabase().aclForNode(node));
        }
        ChangeRecord change = pending.duplicate(zxid);
        addChangeRecord(change);
        return change;
    }

    /** Each server deletes the session's other ephemerals from its own list of them. */
    private static List<String> thoseThatFit(List<String> paths) {
        List<String> kept = new ArrayList<>();
        long mostBytes = 0;
        for (String path : paths) {
            mostBytes += Integer.BYTES + (long) MAX_UTF8_BYTES_PER_CHAR * path.length();
            if (mostBytes > Limits.MAX_DATA_BYTES * 0.9 && !kept.isEmpty()) {
                break;
            }
            kept.add(path);
        }
        return kept;
    }

    private void refuse(Request request) {
        forgetChanges(request);
        request.getHdr().setType(OpCode.error);
        request.setTxn(new ErrorTxn(Code.BADARGUMENTS.intValue()));
    }

    private void forgetChanges(Request request) {
        synchronized (zks.outstandingChanges) {
            zks.outstandingChanges.removeIf(change -> change.zxid == request.zxid);
            zks.outstandingChangesForPath.clear();
            zks.outstandingChanges.forEach(change -> zks.outstandingChangesForPath.put(change.path, change));
        }
        request.setTxnDigest(null);
    }
}
