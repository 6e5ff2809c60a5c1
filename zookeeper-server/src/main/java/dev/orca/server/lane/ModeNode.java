package dev.orca.server.lane;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Mode;
import java.io.IOException;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZooKeeperServer;

/** A node that is in no tree, and tells a client the mode in force. It goes by suffix, to work under a chroot. */
final class ModeNode {
    private static final String SUFFIX = "/zookeeper/orca/mode";

    private ModeNode() {}

    static boolean isAskedFor(Request read, ZooKeeperServer server) {
        if (read.type != OpCode.getData || read.isThrottled() || read.getException() != null) {
            return false;
        }
        GetDataRequest request = read.readRequestRecordNoException(GetDataRequest::new);
        String path = request == null ? null : request.getPath();
        return path != null && path.endsWith(SUFFIX) && server.getZKDatabase().getNode(path) == null;
    }

    static void answer(Request read, ZooKeeperServer server, Mode mode) {
        server.decInProcess();
        server.requestFinished(read);
        try {
            read.cnxn.sendResponse(
                    new ReplyHeader(read.cxid, server.getLastProcessedZxid(), 0),
                    new GetDataResponse(mode.name().getBytes(UTF_8), new Stat()),
                    "response");
        } catch (IOException e) {
            read.cnxn.sendCloseSession();
        }
    }
}
