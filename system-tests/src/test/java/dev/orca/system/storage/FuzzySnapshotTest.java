package dev.orca.system.storage;

import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.DeleteTxn;
import org.apache.zookeeper.txn.SetACLTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.Test;

/** Servers start from files that ZooKeeper's own classes wrote while the tree changed. */
class FuzzySnapshotTest {
    private static final List<ACL> LATE_ACL =
            List.of(OPEN_ACL_UNSAFE.get(0), new ACL(ZooDefs.Perms.READ, new Id("digest", "late:hash")));

    @Test
    void anEnsembleListsTheChildOfARecreatedNode() throws Exception {
        try (Ensemble ensemble = Ensemble.builder().mode(Mode.LINEARIZABLE).build()) {
            startFrom(ensemble, FuzzySnapshotTest::recreate);

            for (Server server : ensemble.servers()) {
                try (Ledger.Session session = new Ledger.Session(server)) {
                    assertThat(session.client().getChildren("/p", false)).containsExactly("c");
                }
                assertThat(server.metric("zk_orca_repairs")).isZero();
            }
        }
    }

    @Test
    void aVoterFindsAnAclThatIsNewerThanTheSnapshotsTable() throws Exception {
        try (Ensemble ensemble =
                Ensemble.builder().voters(1).mode(Mode.LINEARIZABLE).build()) {
            startFrom(ensemble, FuzzySnapshotTest::changeAcl);

            try (Ledger.Session session = new Ledger.Session(ensemble.server(1))) {
                assertThat(session.client().getACL("/q", null)).isEqualTo(LATE_ACL);
            }
        }
    }

    @Test
    void aStandaloneServerDoesBoth() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                .voters(1)
                .mode(Mode.STOCK)
                .config("standaloneEnabled", true)
                .build()) {
            startFrom(ensemble, writer -> {
                recreate(writer);
                changeAcl(writer);
            });

            assertThat(ensemble.server(1).mntr()).containsEntry("zk_server_state", "standalone");
            try (Ledger.Session session = new Ledger.Session(ensemble.server(1))) {
                assertThat(session.client().getChildren("/p", false)).containsExactly("c");
                assertThat(session.client().getACL("/q", null)).isEqualTo(LATE_ACL);
            }
        }
    }

    private static void recreate(Writer writer) throws IOException {
        writer.commit(OpCode.delete, new DeleteTxn("/p"));
        writer.create("/p", 3);
        writer.create("/p/c", 1);
    }

    private static void changeAcl(Writer writer) throws IOException {
        writer.commit(OpCode.setData, new SetDataTxn("/q", new byte[1], 1));
        writer.commit(OpCode.setACL, new SetACLTxn("/q", LATE_ACL, 1));
    }

    private static void startFrom(Ensemble ensemble, Changes duringSnapshot) throws IOException {
        for (Server server : ensemble.servers()) {
            FileTxnSnapLog files = new FileTxnSnapLog(
                    server.dataLogDir().toFile(), server.dataDir().toFile());
            Writer writer = new Writer(files, duringSnapshot);
            writer.create("/p", 1);
            writer.create("/q", 2);
            files.save(writer, new ConcurrentHashMap<>(), true);
            files.commit();
            files.close();
        }
        ensemble.start();
    }

    private interface Changes {
        void make(Writer writer) throws IOException;
    }

    /** A tree that changes once its snapshot has got as far as the root. */
    private static final class Writer extends DataTree {
        private final FileTxnSnapLog files;
        private final Changes duringSnapshot;

        Writer(FileTxnSnapLog files, Changes duringSnapshot) {
            this.files = files;
            this.duringSnapshot = duringSnapshot;
        }

        void create(String path, int parentVersion) throws IOException {
            commit(OpCode.create, new CreateTxn(path, new byte[0], OPEN_ACL_UNSAFE, false, parentVersion));
        }

        void commit(int type, Record txn) throws IOException {
            TxnHeader header = new TxnHeader(1, 1, lastProcessedZxid + 1, 0, type);
            files.append(new Request(header, txn, null));
            processTxn(header, txn);
        }

        @Override
        public void serializeNodeData(OutputArchive archive, String path, DataNode node) throws IOException {
            if (path.isEmpty()) {
                duringSnapshot.make(this);
            }
            super.serializeNodeData(archive, path, node);
        }
    }
}
