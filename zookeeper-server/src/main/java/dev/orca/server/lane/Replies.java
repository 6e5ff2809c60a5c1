package dev.orca.server.lane;

import dev.orca.cad.Mode;
import dev.orca.cad.ReadGate;
import dev.orca.server.query.Queries;
import dev.orca.server.request.OutputGate;
import dev.orca.server.txn.TreeCommit;
import java.util.function.Supplier;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.OrcaLaneServer;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZooKeeperServer;

/** Has ZooKeeper answer one lane's requests, and tells the connections what each reply must wait for. */
final class Replies {
    private final OrcaLaneServer server;
    private final ReadGate gate;
    private final OutputGate outputs;
    private final VirtualNodes virtual;
    private final ReadCounts counts;

    Replies(
            ZooKeeperServer server,
            OrcaTree tree,
            ReadGate gate,
            OutputGate outputs,
            Supplier<Mode> mode,
            ReadCounts counts,
            Queries queries) {
        this.server = new OrcaLaneServer(server, tree);
        this.gate = gate;
        this.outputs = outputs;
        this.virtual = new VirtualNodes(this.server, tree.live(), mode, queries);
        this.counts = counts;
    }

    void toRead(Request read, long reveals, boolean waited) {
        if (read.type != OpCode.sync && read.type != OpCode.ping) {
            counts.all().increment();
            if (waited || reveals > gate.durable()) {
                counts.held().increment();
            }
        }
        outputs.repliesReveal(reveals);
        if (!virtual.answer(read)) {
            server.answer(read, null);
        }
        outputs.repliesReveal(0);
    }

    void toWrite(Request write, TreeCommit commit, boolean onceDurable) {
        outputs.repliesAcknowledge(write.zxid, onceDurable);
        server.answer(write, commit.result());
        outputs.repliesReveal(0);
    }

    void drop(Request request) {
        server.decInProcess();
        server.requestFinished(request);
    }
}
