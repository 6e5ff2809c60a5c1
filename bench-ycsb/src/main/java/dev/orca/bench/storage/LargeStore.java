package dev.orca.bench.storage;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.TxnHeader;

/** A snapshot and a log, written by ZooKeeper's own classes: through a server, a million creates take minutes. */
record LargeStore(int znodes) {
    static final int VALUE_BYTES = 100;

    private static final int PER_PARENT = 1000;
    private static final long EPOCH_START = 1L << 32;

    /** At a million znodes, about what the default {@code snapCount} leaves after the last snapshot. */
    int inLog() {
        return znodes / 25;
    }

    long zxidInMidLog() {
        return EPOCH_START + znodes - inLog() / 2;
    }

    void writeTo(Path dataDir) throws IOException {
        File folder = dataDir.toFile();
        FileTxnSnapLog files = new FileTxnSnapLog(folder, folder);
        DataTree tree = new DataTree();
        byte[] value = new byte[VALUE_BYTES];
        new Random(1).nextBytes(value);
        try {
            for (int i = 0; i < znodes; i++) {
                String path = "/p" + i / PER_PARENT + (i % PER_PARENT == 0 ? "" : "/c" + i);
                TxnHeader header = new TxnHeader(1, i, EPOCH_START + i + 1, 0, ZooDefs.OpCode.create);
                CreateTxn txn = new CreateTxn(path, value, ZooDefs.Ids.OPEN_ACL_UNSAFE, false, -1);
                if (i < znodes - inLog()) {
                    tree.processTxn(header, txn);
                } else {
                    files.append(new Request(1, i, ZooDefs.OpCode.create, header, txn, header.getZxid()));
                }
            }
            files.commit();
            files.save(tree, new ConcurrentHashMap<>(), true);
        } finally {
            tree.shutdownWatcher();
            files.close();
        }
    }
}
