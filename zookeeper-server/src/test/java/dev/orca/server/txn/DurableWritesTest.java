package dev.orca.server.txn;

import static org.apache.zookeeper.CreateMode.CONTAINER;
import static org.apache.zookeeper.CreateMode.EPHEMERAL;
import static org.apache.zookeeper.CreateMode.EPHEMERAL_SEQUENTIAL;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.CreateMode.PERSISTENT_SEQUENTIAL;
import static org.apache.zookeeper.CreateMode.PERSISTENT_SEQUENTIAL_WITH_TTL;
import static org.apache.zookeeper.CreateMode.PERSISTENT_WITH_TTL;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.txn.MultiTxn;
import org.apache.zookeeper.txn.Txn;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DurableWritesTest {
    private static final byte[] DATA = new byte[1];
    private static final long SESSION = 42;

    private static final List<Op> PLAIN = List.of(
            create("/new", PERSISTENT),
            create("/new", CONTAINER),
            Op.create("/new", DATA, OPEN_ACL_UNSAFE, PERSISTENT_WITH_TTL, 1000),
            Op.setData("/node", DATA, -1),
            Op.setData("/lock", DATA, -1),
            Op.setData("/ledgers", DATA, -1),
            Op.delete("/node", -1));

    private static final List<Op> DURABLE = List.of(
            create("/new", EPHEMERAL),
            create("/new", EPHEMERAL_SEQUENTIAL),
            create("/new", PERSISTENT_SEQUENTIAL),
            Op.create("/new", DATA, OPEN_ACL_UNSAFE, PERSISTENT_SEQUENTIAL_WITH_TTL, 1000),
            Op.setData("/node", DATA, 0),
            Op.delete("/node", 0),
            Op.delete("/lock", -1),
            Op.check("/node", -1),
            Op.setData("/ledger", DATA, -1),
            create("/ledger/entry", PERSISTENT),
            Op.delete("/ledger/entry", -1));

    private static ZooKeeperServer server;

    private final DurableWrites durable = new DurableWrites(server, List.of("/ledger"));

    @BeforeAll
    static void fillTree() throws KeeperException {
        ZKDatabase database = new ZKDatabase(null);
        database.getDataTree().createNode("/node", DATA, OPEN_ACL_UNSAFE, 0, 1, 1, 1);
        database.getDataTree().createNode("/lock", DATA, OPEN_ACL_UNSAFE, SESSION, 2, 2, 2);
        server = new ZooKeeperServer();
        server.setZKDatabase(database);
    }

    @Test
    void onlyWhatLocksAndCompareAndSetRestOnIsDurable() {
        assertThat(PLAIN).noneMatch(write -> durable.includes(request(write)));
        assertThat(DURABLE).allMatch(write -> durable.includes(request(write)));
    }

    @Test
    void aMultiIsDurableIfAnyPartIs() {
        assertThat(durable.includes(multi(PLAIN, OpCode.setData))).isFalse();
        assertThat(DURABLE).allMatch(part -> durable.includes(multi(List.of(PLAIN.get(0), part), OpCode.setData)));
    }

    @Test
    void aFailedWriteIsDurableSinceItsErrorShowsState() {
        Request failed = request(PLAIN.get(0));
        failed.getHdr().setType(OpCode.error);

        assertThat(durable.includes(failed)).isTrue();
        assertThat(durable.includes(multi(PLAIN, OpCode.error))).isTrue();
    }

    @Test
    void sessionsAclsReconfigsAndWhatCannotBeParsedAreDurable() {
        assertThat(List.of(OpCode.createSession, OpCode.closeSession, OpCode.setACL, OpCode.reconfig, OpCode.setData))
                .allMatch(type -> durable.includes(prepared(Requests.of(type, new byte[0]))));
    }

    @Test
    void theRootAsADurablePathCoversEveryWrite() {
        DurableWrites all = new DurableWrites(server, List.of("/"));

        assertThat(PLAIN).allMatch(write -> all.includes(request(write)));
    }

    private static Op create(String path, CreateMode mode) {
        return Op.create(path, DATA, OPEN_ACL_UNSAFE, mode);
    }

    private static Request request(Op write) {
        return prepared(Requests.of(write.getType(), write.toRequestRecord()));
    }

    private static Request multi(List<Op> parts, int outcome) {
        Request multi = prepared(Requests.of(OpCode.multi, new MultiOperationRecord(parts)));
        multi.setTxn(new MultiTxn(List.of(new Txn(outcome, DATA))));
        return multi;
    }

    private static Request prepared(Request request) {
        request.setHdr(new TxnHeader(SESSION, 1, 3, 3, request.type));
        return request;
    }
}
