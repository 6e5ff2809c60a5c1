package dev.orca.server.txn;

import static dev.orca.cad.Footprint.EVERYTHING;
import static dev.orca.cad.Footprint.NOTHING;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Footprint;
import dev.orca.server.link.Limits;
import java.util.Arrays;
import java.util.List;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.GetACLRequest;
import org.apache.zookeeper.proto.GetChildren2Request;
import org.apache.zookeeper.proto.GetChildrenRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.txn.CheckVersionTxn;
import org.apache.zookeeper.txn.CloseSessionTxn;
import org.apache.zookeeper.txn.CreateContainerTxn;
import org.apache.zookeeper.txn.CreateSessionTxn;
import org.apache.zookeeper.txn.CreateTTLTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.DeleteTxn;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.MultiTxn;
import org.apache.zookeeper.txn.SetACLTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.Txn;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.Test;

class FootprintsTest {
    private static final byte[] DATA = new byte[1];

    @Test
    void aReadOfOneNodeLooksAtThatNode() {
        assertThat(List.of(
                        read(OpCode.getData, new GetDataRequest("/a/b", true)),
                        read(OpCode.exists, new ExistsRequest("/a/b", true)),
                        read(OpCode.getACL, new GetACLRequest("/a/b")),
                        read(OpCode.getChildren, new GetChildrenRequest("/a/b", true)),
                        read(OpCode.getChildren2, new GetChildren2Request("/a/b", true))))
                .containsOnly(nodes("/a/b"));
    }

    @Test
    void aMultiReadLooksAtEachOfItsNodes() {
        assertThat(multiRead(Op.getData("/a"), Op.getChildren("/b"))).isEqualTo(nodes("/a", "/b"));
        assertThat(multiRead(Op.getData("/a"), Op.getData("/zookeeper/config"))).isEqualTo(EVERYTHING);
    }

    @Test
    void aNodeThatChangesWithoutAWriteToItsPathStandsForEverything() {
        assertThat(List.of("", "/zookeeper/quota/a/zookeeper_stats", "/zookeeper/config"))
                .map(path -> read(OpCode.getData, new GetDataRequest(path, false)))
                .containsOnly(EVERYTHING);
    }

    @Test
    void aReadOfASubtreeOrOfAnUnknownKindLooksAtEverything() {
        assertThat(List.of(
                        OpCode.getAllChildrenNumber, OpCode.getEphemerals, OpCode.setWatches, OpCode.setWatches2, 999))
                .map(type -> Footprints.ofRead(Requests.of(type, new byte[0])))
                .containsOnly(EVERYTHING);
        assertThat(Footprints.ofRead(Requests.of(OpCode.ping, new byte[0]))).isEqualTo(NOTHING);
    }

    @Test
    void aReadThatIsCutShortIsRefused() {
        byte[] whole = Requests.bytesOf(new GetDataRequest("/a", true));
        for (int length = 0; length < whole.length; length++) {
            Request read = Requests.of(OpCode.getData, Arrays.copyOf(whole, length));

            assertThat(Footprints.ofRead(read)).isEqualTo(EVERYTHING);
            assertThat(read.getException()).isInstanceOf(KeeperException.MarshallingErrorException.class);
        }
    }

    @Test
    void aCreateOrDeleteTouchesTheParentToo() {
        assertThat(List.of(
                        change(OpCode.create, new CreateTxn("/a/b", DATA, OPEN_ACL_UNSAFE, false, 1)),
                        change(OpCode.create2, new CreateTxn("/a/b", DATA, OPEN_ACL_UNSAFE, true, 1)),
                        change(OpCode.createTTL, new CreateTTLTxn("/a/b", DATA, OPEN_ACL_UNSAFE, 1, 1)),
                        change(OpCode.createContainer, new CreateContainerTxn("/a/b", DATA, OPEN_ACL_UNSAFE, 1)),
                        change(OpCode.delete, new DeleteTxn("/a/b")),
                        change(OpCode.deleteContainer, new DeleteTxn("/a/b"))))
                .containsOnly(nodes("/a/b", "/a"));
        assertThat(change(OpCode.delete, new DeleteTxn("/a"))).isEqualTo(nodes("/a", "/"));
    }

    @Test
    void anUpdateTouchesOnlyItsNode() {
        assertThat(change(OpCode.setData, new SetDataTxn("/a/b", DATA, 1))).isEqualTo(nodes("/a/b"));
        assertThat(change(OpCode.setACL, new SetACLTxn("/a/b", OPEN_ACL_UNSAFE, 1)))
                .isEqualTo(nodes("/a/b"));
    }

    @Test
    void aMultiTouchesWhatItsWritesTouch() {
        MultiTxn multi = new MultiTxn(List.of(
                part(OpCode.check, new CheckVersionTxn("/checked", 1)),
                part(OpCode.create, new CreateTxn("/größe/b", DATA, OPEN_ACL_UNSAFE, false, 1)),
                part(OpCode.setData, new SetDataTxn("/c/d", DATA, 1)),
                part(OpCode.error, new ErrorTxn(-1))));

        assertThat(change(OpCode.multi, multi)).isEqualTo(nodes("/größe/b", "/größe", "/c/d"));
    }

    @Test
    void aClosingSessionTouchesItsEphemeralsOrEverythingIfTheyAreNotAllListed() {
        CloseSessionTxn close = new CloseSessionTxn(List.of("/locks/1"));

        assertThat(change(OpCode.closeSession, close)).isEqualTo(nodes("/locks/1", "/locks"));
        assertThat(change(OpCode.closeSession, null)).isEqualTo(EVERYTHING);
        assertThat(Footprints.ofChange(logged(OpCode.closeSession, close), Limits.MAX_DATA_BYTES / 4))
                .isEqualTo(EVERYTHING);
    }

    @Test
    void aFailedWriteTouchesNothingAndAnUnknownOneEverything() {
        assertThat(change(OpCode.error, new ErrorTxn(-110))).isEqualTo(NOTHING);
        assertThat(change(OpCode.createSession, new CreateSessionTxn(1))).isEqualTo(NOTHING);
        assertThat(change(OpCode.reconfig, new SetDataTxn("/zookeeper/config", DATA, -1)))
                .isEqualTo(EVERYTHING);
        assertThat(change(999, new ErrorTxn(0))).isEqualTo(EVERYTHING);
    }

    private static Footprint nodes(String... paths) {
        return new Footprint.Nodes(List.of(paths));
    }

    private static Footprint read(int type, Record body) {
        return Footprints.ofRead(Requests.of(type, body));
    }

    private static Footprint multiRead(Op... reads) {
        return read(OpCode.multiRead, new MultiOperationRecord(List.of(reads)));
    }

    private static Footprint change(int type, Record txn) {
        return Footprints.ofChange(logged(type, txn), 100);
    }

    private static Request logged(int type, Record txn) {
        return new Request(new TxnHeader(1, 1, 1, 1, type), txn, null);
    }

    private static Txn part(int type, Record txn) {
        return new Txn(type, Requests.bytesOf(txn));
    }
}
