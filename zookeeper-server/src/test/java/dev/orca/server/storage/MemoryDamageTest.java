package dev.orca.server.storage;

import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.tree.VerifiedReplies;
import dev.orca.tree.DamagedTreeException;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ResponseCache;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.txn.CreateTxn;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large value is one array in the tree and among the last transactions, so a test can reach it. */
class MemoryDamageTest {
    private static final String PATH = TestServer.nodeOf(zxid(1, 3));

    @TempDir
    Path root;

    private TestServer server;
    private ZKDatabase database;
    private byte[] written;

    @BeforeEach
    void flipABitOfAValue() throws IOException {
        server = new TestServer(root).write(1, 1, 2);
        database = server.storage().database();
        Request create = TestServer.create(zxid(1, 3), 1000);
        server.storage().log().append(create.zxid, create.getSerializeData());
        server.storage().log().write();
        database.processTxn(create.getHdr(), create.getTxn(), null);
        database.addCommittedProposal(create);
        byte[] value = ((CreateTxn) create.getTxn()).getData();
        written = value.clone();
        value[500] ^= 4;
    }

    @AfterEach
    void close() throws IOException {
        server.close();
    }

    @Test
    void aReadCondemnsTheWholeTreeUntilItIsLoadedAgain() throws Exception {
        assertThatThrownBy(() -> database.getData(PATH, new Stat(), null)).isInstanceOf(DamagedTreeException.class);
        assertThatThrownBy(() -> database.getNode("/")).isInstanceOf(DamagedTreeException.class);

        database.fastForwardDataBase();

        assertHealed();
    }

    @Test
    void aSnapshotLeavesNoFile() throws Exception {
        assertThatThrownBy(server::snapshot).isInstanceOf(DamagedTreeException.class);
        assertThat(DataFolder.list(server.folder().snapDir()))
                .filteredOn(file -> file.toString().contains("snapshot."))
                .hasSize(1);

        server.storage().applyDistrust();

        assertHealed();
    }

    @Test
    void aLearnerIsNotSentTheTransaction() throws Exception {
        assertThatThrownBy(() -> database.getCommittedLog().forEach(proposal -> proposal.getQuorumPacket()))
                .isInstanceOf(DamagedTreeException.class);

        server.storage().applyDistrust();

        assertHealed();
        assertThat(database.getCommittedLog()).hasSize(3).allMatch(proposal -> proposal.getQuorumPacket() != null);
    }

    @Test
    void aCachedReplyIsDropped() throws IOException {
        ResponseCache cache =
                new ZooKeeperServer(new FileTxnSnapLog(root.toFile(), root.toFile()), 1000, "").getReadResponseCache();
        cache.put(PATH, written, new Stat());
        assertThat(cache.get(PATH, new Stat())).isSameAs(written);

        written[0] ^= 1;

        assertThat(cache.get(PATH, new Stat())).isNull();
    }

    @Test
    void theCacheKeepsTheRepliesThatWereUsedLast() {
        ResponseCache cache = new VerifiedReplies(2, "getData");
        cache.put("/a", written, new Stat());
        cache.put("/b", written, new Stat());
        cache.get("/a", new Stat());
        cache.put("/c", written, new Stat());

        assertThat(cache.get("/a", new Stat())).isNotNull();
        assertThat(cache.get("/b", new Stat())).isNull();
        assertThat(cache.get("/c", new Stat(0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0))).isNull();
    }

    private void assertHealed() throws Exception {
        assertThat(database.getData(PATH, new Stat(), null)).isEqualTo(written);
        assertThat(server.storage().fenced()).isEmpty();
        assertThat(server.storage().repairs()).isEqualTo(1);
        assertThat(server.storage().lastRepair()).contains("damaged in memory");
    }
}
