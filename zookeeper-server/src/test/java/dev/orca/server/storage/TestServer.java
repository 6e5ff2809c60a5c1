package dev.orca.server.storage;

import dev.orca.core.Zxids;
import dev.orca.server.storage.change.FolderChange;
import dev.orca.server.storage.change.LogPatch;
import dev.orca.server.storage.change.SetAside;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.log.FlushedZxid;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.log.LogFileReader;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import dev.orca.server.storage.verify.DataFolderCheck;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.TxnHeader;

/** A storage with a tree that tests write to as a server would: log first, then apply. */
public final class TestServer implements AutoCloseable {
    private final DataFolder folder;
    private final Path runDir;
    private Storage storage;

    public TestServer(Path root) throws IOException {
        folder = new DataFolder(root.resolve("data"), root.resolve("log"));
        runDir = root.resolve("run");
        storage = open();
    }

    public static long zxid(long epoch, long counter) {
        return epoch << 32 | counter;
    }

    public static String nodeOf(long zxid) {
        return "/n" + Long.toHexString(zxid);
    }

    public static Request create(long zxid, int dataBytes) {
        byte[] data = new byte[dataBytes];
        new Random(zxid).nextBytes(data);
        TxnHeader header = new TxnHeader(1, 1, zxid, 1000, ZooDefs.OpCode.create);
        CreateTxn txn = new CreateTxn(nodeOf(zxid), data, ZooDefs.Ids.OPEN_ACL_UNSAFE, false, -1);
        return new Request(1, 1, ZooDefs.OpCode.create, header, txn, zxid);
    }

    private Storage open() throws IOException {
        return Storage.open(folder, true, runDir);
    }

    public Storage storage() {
        return storage;
    }

    DataFolder folder() {
        return folder;
    }

    /** Logs, forces and applies one create for each counter. */
    public TestServer write(long epoch, int from, int to) throws IOException {
        storage.storeCurrentEpoch(epoch);
        writeUnforced(epoch, from, to);
        storage.log().force();
        return this;
    }

    public void writeUnforced(long epoch, int from, int to) {
        for (int counter = from; counter <= to; counter++) {
            Request request = create(zxid(epoch, counter), 100);
            storage.log().append(request.zxid, request.getSerializeData());
            storage.database().processTxn(request.getHdr(), request.getTxn(), null);
        }
        storage.log().write();
    }

    public TestServer roll() {
        storage.log().roll();
        return this;
    }

    public TestServer snapshot() throws IOException {
        storage.log().roll();
        storage.writeSnapshot().publish();
        return this;
    }

    /** As release 0.1.0 wrote them: it may hold effects of the transactions up to this one. */
    public TestServer fuzzySnapshot(long end) throws IOException {
        SnapshotEnds.Entry exact = SnapshotEnds.read(snapshot().folder).get(0);
        SnapshotEnds.record(folder, new SnapshotEnds.Entry(exact.zxid(), exact.seal(), end));
        return this;
    }

    public Storage restart() throws IOException {
        storage.close();
        return startWithoutStopping();
    }

    /** As after kill -9: the old storage is dropped with its files as they are. */
    public Storage startWithoutStopping() throws IOException {
        storage = open();
        return storage;
    }

    /** As after a power cut that kept the log, and the flushed zxid as it was when it was last forced. */
    public Storage startAfterPowerCut(long forcedZxid) throws IOException {
        FlushedZxid.write(folder, new FlushedZxid.Reading(forcedZxid, true));
        for (Path file : DataFolder.list(runDir)) {
            Files.delete(file);
        }
        return startWithoutStopping();
    }

    /** Leaves a repair as a failed write would: planned, with the original set aside and nothing in its place. */
    public void breakOff(LogPatch patch) throws IOException {
        FolderChange change = patch.stage(folder);
        change.writePlan();
        for (int step = 0; !logs().isEmpty(); step++) {
            change.carryOut(step);
        }
    }

    public long lastZxid() {
        return storage.database().getDataTreeLastProcessedZxid();
    }

    public Set<String> nodes() {
        Set<String> nodes = new TreeSet<>(storage.database().getNode("/").getChildren());
        nodes.remove("zookeeper");
        return nodes;
    }

    public List<Path> logs() throws IOException {
        return List.copyOf(folder.logs().values());
    }

    public List<Path> snapshots() throws IOException {
        return List.copyOf(folder.snapshots().values());
    }

    public List<Path> setAside() throws IOException {
        List<Path> files = new ArrayList<>(SetAside.list(folder.logDir()));
        files.addAll(SetAside.list(folder.snapDir()));
        return files;
    }

    public Hole.Spot find(long zxid) throws IOException {
        Path file = folder.logs().floorEntry(zxid).getValue();
        try (LogFileReader reader = new LogFileReader(file, LogScan.FULL_SPEED)) {
            while (reader.next() || reader.skipDamage(reader.zxid())) {
                if (reader.zxid() == zxid) {
                    return new Hole.Spot(file, reader.start());
                }
            }
        }
        throw new AssertionError("no record " + Zxids.hex(zxid));
    }

    public void spoil(long zxid) throws IOException {
        Hole.Spot record = find(zxid);
        flip(record.file(), record.offset() + 70);
    }

    /** Cuts the record's file off where the record starts. */
    public void cutAt(long zxid) throws IOException {
        Hole.Spot record = find(zxid);
        try (SteadyFile file = SteadyFile.edit(record.file())) {
            file.cut(record.offset());
        }
    }

    public static void flip(Path file, long offset) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(offset);
            int old = open.read();
            open.seek(offset);
            open.write(old ^ 0x10);
        }
    }

    static void zero(Path file, long offset, int length) throws IOException {
        try (SteadyFile open = SteadyFile.edit(file)) {
            open.write(ByteBuffer.allocate(length), offset);
        }
    }

    public DataFolderCheck.Report check() throws IOException {
        return DataFolderCheck.inspect(folder.dataDir(), folder.dataLogDir());
    }

    /** ZooKeeper's own classes on the same folder, with its own tree in place of the one that Orca patches in. */
    public ZKDatabase openInZooKeeper() throws IOException {
        ZKDatabase database =
                new ZKDatabase(new FileTxnSnapLog(
                        folder.dataLogDir().toFile(), folder.dataDir().toFile())) {
                    @Override
                    public DataTree createDataTree() {
                        return new DataTree();
                    }
                };
        database.loadDataBase();
        return database;
    }

    @Override
    public void close() throws IOException {
        storage.close();
    }
}
