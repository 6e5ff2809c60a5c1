package dev.orca.server.txn;

import java.io.IOException;
import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.CreateTTLRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.EphemeralType;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.txn.MultiTxn;

/**
 * The writes that must be durable before their reply: those whose result tells the client something, and those that
 * locks, elections and compare-and-set are built from. All others are <em>plain</em>.
 */
public final class DurableWrites {
    private final ZooKeeperServer server;
    private final List<String> durablePaths;

    public DurableWrites(ZooKeeperServer server, List<String> durablePaths) {
        this.server = server;
        this.durablePaths = durablePaths;
    }

    /** Needs the client's request with its transaction filled in, and the tree from before that transaction. */
    public boolean includes(Request write) {
        try {
            return switch (write.getHdr().getType()) {
                case OpCode.setData -> !isPlain(write.readRequestRecord(SetDataRequest::new));
                case OpCode.delete -> !isPlain(write.readRequestRecord(DeleteRequest::new));
                case OpCode.createTTL -> !isPlain(write.readRequestRecord(CreateTTLRequest::new));
                case OpCode.create, OpCode.create2, OpCode.createContainer ->
                    !isPlain(write.readRequestRecord(CreateRequest::new));
                case OpCode.multi -> !isPlainMulti(write);
                default -> true;
            };
        } catch (IOException | KeeperException e) {
            return true;
        }
    }

    private boolean isPlainMulti(Request multi) throws IOException, KeeperException {
        if (((MultiTxn) multi.getTxn()).getTxns().stream().anyMatch(part -> part.getType() == OpCode.error)) {
            return false;
        }
        for (Op part : multi.readRequestRecord(MultiOperationRecord::new)) {
            if (!isPlain(part.toRequestRecord())) {
                return false;
            }
        }
        return true;
    }

    private boolean isPlain(Record request) throws KeeperException {
        if (request instanceof SetDataRequest set) {
            return set.getVersion() == -1 && !underDurablePath(set.getPath());
        } else if (request instanceof DeleteRequest delete) {
            return delete.getVersion() == -1 && !underDurablePath(delete.getPath()) && !isEphemeral(delete.getPath());
        } else if (request instanceof CreateRequest create) {
            return isPlainCreate(create.getPath(), create.getFlags());
        }
        return request instanceof CreateTTLRequest create && isPlainCreate(create.getPath(), create.getFlags());
    }

    private boolean isPlainCreate(String path, int flags) throws KeeperException {
        CreateMode mode = CreateMode.fromFlag(flags);
        return !mode.isEphemeral() && !mode.isSequential() && !underDurablePath(path);
    }

    private boolean isEphemeral(String path) {
        DataNode node = server.getZKDatabase().getNode(path);
        return node != null && EphemeralType.get(node.stat.getEphemeralOwner()) == EphemeralType.NORMAL;
    }

    private boolean underDurablePath(String path) {
        for (String root : durablePaths) {
            if (path.startsWith(root)
                    && (path.length() == root.length() || root.endsWith("/") || path.charAt(root.length()) == '/')) {
                return true;
            }
        }
        return false;
    }
}
