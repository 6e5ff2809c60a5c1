package dev.orca.server.lane;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Mode;
import dev.orca.query.Query;
import dev.orca.server.query.Queries;
import dev.orca.server.request.LaterValue;
import dev.orca.server.tree.LiveTree;
import dev.orca.tree.Node;
import dev.orca.tree.Tree;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.Nullable;

/** Paths that are in no tree, and that a client reads to learn the mode or to run a query. They go by suffix, to work under a chroot. */
record VirtualNodes(ZooKeeperServer server, LiveTree tree, Supplier<Mode> mode, Queries queries) {
    private static final String MODE_SUFFIX = "/zookeeper/orca/mode";

    /** Enough for a page to wait until clients' queues have room. */
    private static final int PAGE_BYTES = 128 << 10;

    /** Returns false if the read is ZooKeeper's to answer. */
    boolean answer(Request read) {
        if (read.type != OpCode.getData || read.isThrottled() || read.getException() != null) {
            return false;
        }
        GetDataRequest request = read.readRequestRecordNoException(GetDataRequest::new);
        String path = request == null ? null : request.getPath();
        if (request == null || path == null) {
            return false;
        }
        String parent = Query.parentOf(path);
        if ((parent == null && !path.endsWith(MODE_SUFFIX)) || tree.find(path) != null) {
            return false;
        }
        if (parent == null) {
            send(read, Code.OK, new GetDataResponse(mode.get().name().getBytes(UTF_8), new Stat()));
        } else if (request.getWatch()) {
            // After any other answer the client would keep the watch, and it would fire at each reconnect.
            send(read, Code.BADARGUMENTS, null);
        } else {
            query(read, path, parent);
        }
        return true;
    }

    private void query(Request read, String path, String parent) {
        Queries.Asker asker = new Queries.Asker(server, read.cnxn, read.authInfo);
        Node node = tree.find(parent);
        if (node != null && !tree.checked(() -> asker.mayRead(parent, node.acl()))) {
            send(read, Code.NOAUTH, null);
            return;
        }
        Tree version = tree.read(now -> now);
        send(read, Code.OK, new LaterValue(PAGE_BYTES, () -> tree.checked(() -> queries.answer(path, version, asker))));
    }

    private void send(Request read, Code code, @Nullable Record body) {
        server.decInProcess();
        server.requestFinished(read);
        try {
            read.cnxn.sendResponse(
                    new ReplyHeader(read.cxid, server.getLastProcessedZxid(), code.intValue()), body, "response");
        } catch (IOException e) {
            read.cnxn.sendCloseSession();
        }
    }
}
