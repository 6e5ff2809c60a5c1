package dev.orca.bench.stress;

import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.GetAllChildrenNumberRequest;
import org.apache.zookeeper.proto.GetChildrenRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.SetDataRequest;
import org.jspecify.annotations.Nullable;

/** A request in ZooKeeper's protocol. */
record Ask(int type, @Nullable Record body) {
    static final Ask CLOSE_SESSION = new Ask(OpCode.closeSession, null);

    static Ask create(String path, CreateMode mode) {
        return new Ask(OpCode.create, new CreateRequest(path, new byte[0], OPEN_ACL_UNSAFE, mode.toFlag()));
    }

    static Ask delete(String path) {
        return new Ask(OpCode.delete, new DeleteRequest(path, -1));
    }

    static Ask set(String path, byte[] value) {
        return new Ask(OpCode.setData, new SetDataRequest(path, value, -1));
    }

    static Ask get(String path) {
        return new Ask(OpCode.getData, new GetDataRequest(path, false));
    }

    static Ask getAndWatch(String path) {
        return new Ask(OpCode.getData, new GetDataRequest(path, true));
    }

    static Ask getAll(List<String> paths) {
        return new Ask(
                OpCode.multiRead,
                new MultiOperationRecord(paths.stream().map(Op::getData).toList()));
    }

    static Ask list(String path) {
        return new Ask(OpCode.getChildren, new GetChildrenRequest(path, false));
    }

    static Ask count(String path) {
        return new Ask(OpCode.getAllChildrenNumber, new GetAllChildrenNumberRequest(path));
    }
}
