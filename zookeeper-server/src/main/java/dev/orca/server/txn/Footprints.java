package dev.orca.server.txn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Footprint;
import dev.orca.query.Query;
import dev.orca.server.link.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.GetACLRequest;
import org.apache.zookeeper.proto.GetChildren2Request;
import org.apache.zookeeper.proto.GetChildrenRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.txn.CloseSessionTxn;
import org.apache.zookeeper.txn.CreateContainerTxn;
import org.apache.zookeeper.txn.CreateTTLTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.DeleteTxn;
import org.apache.zookeeper.txn.MultiTxn;
import org.apache.zookeeper.txn.SetACLTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.Txn;
import org.jspecify.annotations.Nullable;

/** Which nodes a read looks at, and which a transaction touches. Whatever is not known here means everything. */
public final class Footprints {
    private Footprints() {}

    /** Each request is parsed as the class that ZooKeeper will ask for, since it caches the first result. */
    public static Footprint ofRead(Request read) {
        try {
            return switch (read.type) {
                case OpCode.getData ->
                    value(read.readRequestRecord(GetDataRequest::new).getPath());
                case OpCode.exists ->
                    node(read.readRequestRecord(ExistsRequest::new).getPath());
                case OpCode.getACL ->
                    node(read.readRequestRecord(GetACLRequest::new).getPath());
                case OpCode.getChildren ->
                    node(read.readRequestRecord(GetChildrenRequest::new).getPath());
                case OpCode.getChildren2 ->
                    node(read.readRequestRecord(GetChildren2Request::new).getPath());
                case OpCode.multiRead -> nodes(read.readRequestRecord(MultiOperationRecord::new));
                case OpCode.ping,
                        OpCode.whoAmI,
                        OpCode.addWatch,
                        OpCode.checkWatches,
                        OpCode.removeWatches,
                        OpCode.createSession,
                        OpCode.closeSession -> Footprint.NOTHING;
                default -> Footprint.EVERYTHING;
            };
        } catch (IOException | RuntimeException e) {
            // ZooKeeper would go on with the half that it has cached.
            read.setException(new KeeperException.MarshallingErrorException());
            return Footprint.EVERYTHING;
        }
    }

    public static Footprint ofChange(Request change, int serialisedBytes) {
        int type = change.getHdr().getType();
        Record txn = change.getTxn();
        List<String> touched = new ArrayList<>(2);
        switch (type) {
            case OpCode.error, OpCode.createSession -> {}
            case OpCode.multi -> {
                for (Txn part : ((MultiTxn) txn).getTxns()) {
                    if (part.getType() != OpCode.error && part.getType() != OpCode.check) {
                        touch(part.getType(), pathOf(part), touched);
                    }
                }
            }
            case OpCode.closeSession -> {
                if (!(txn instanceof CloseSessionTxn close) || Limits.mayOmitEphemerals(serialisedBytes)) {
                    return Footprint.EVERYTHING;
                }
                close.getPaths2Delete().forEach(path -> touch(OpCode.delete, path, touched));
            }
            default -> {
                String path = type == OpCode.reconfig ? null : pathOf(txn);
                if (path == null) {
                    return Footprint.EVERYTHING;
                }
                touch(type, path, touched);
            }
        }
        return new Footprint.Nodes(touched);
    }

    static @Nullable String pathOf(@Nullable Record txn) {
        if (txn instanceof SetDataTxn set) {
            return set.getPath();
        } else if (txn instanceof CreateTxn create) {
            return create.getPath();
        } else if (txn instanceof DeleteTxn delete) {
            return delete.getPath();
        } else if (txn instanceof SetACLTxn set) {
            return set.getPath();
        } else if (txn instanceof CreateContainerTxn create) {
            return create.getPath();
        }
        return txn instanceof CreateTTLTxn create ? create.getPath() : null;
    }

    /** Every part of a multi but an error starts with its path. */
    private static String pathOf(Txn part) {
        return new String(
                part.getData(), Integer.BYTES, ByteBuffer.wrap(part.getData()).getInt(), UTF_8);
    }

    private static void touch(int type, String path, List<String> touched) {
        touched.add(path);
        if (type != OpCode.setData && type != OpCode.setACL) {
            touched.add(path.substring(0, Math.max(1, path.lastIndexOf('/'))));
        }
    }

    /** A change to a child's value or ACL does not touch its parent, and can add any child to a query's result. */
    private static Footprint value(String path) {
        String parent = Query.parentOf(path);
        if (parent == null) {
            return node(path);
        }
        return (Query.mayReadChildren(path) || !hasOwnChanges(parent))
                ? Footprint.EVERYTHING
                : new Footprint.Nodes(List.of(parent, path));
    }

    private static Footprint node(String path) {
        return hasOwnChanges(path) ? Footprint.of(path) : Footprint.EVERYTHING;
    }

    private static Footprint nodes(MultiOperationRecord reads) {
        List<String> paths = new ArrayList<>(reads.size());
        for (Op read : reads) {
            if (!hasOwnChanges(read.getPath())) {
                return Footprint.EVERYTHING;
            }
            paths.add(read.getPath());
        }
        return new Footprint.Nodes(paths);
    }

    /** Quota counts change with writes elsewhere, and the tree takes the empty path as a second name of the root. */
    private static boolean hasOwnChanges(String path) {
        return !path.isEmpty() && !path.startsWith(ZooDefs.ZOOKEEPER_NODE_SUBTREE);
    }
}
