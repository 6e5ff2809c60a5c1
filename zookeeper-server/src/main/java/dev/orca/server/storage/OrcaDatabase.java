package dev.orca.server.storage;

import dev.orca.core.Entry;
import dev.orca.core.Zxids;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.log.TimedWrite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.TxnLogEntry;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.quorum.Leader;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.quorum.flexible.QuorumVerifier;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.apache.zookeeper.txn.TxnHeader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** ZooKeeper's database, with every path to the disk led through {@link Storage}. */
final class OrcaDatabase extends ZKDatabase {
    private static final Logger LOG = LoggerFactory.getLogger(OrcaDatabase.class);
    private static final long MAX_DIFF_BYTES = 256L << 20;

    private final Storage storage;
    private final TimedWrite timedWrite;
    private final AtomicLong generation = new AtomicLong();
    private volatile boolean loaded;
    /** The tree came from the leader and is not on disk yet, so this server's log does not continue it. */
    private volatile boolean received;

    private volatile @Nullable QuorumVerifier config;

    OrcaDatabase(FileTxnSnapLog snapLog, Storage storage) {
        super(snapLog);
        this.storage = storage;
        this.timedWrite = new TimedWrite(storage.log());
    }

    @Override
    public DataTree createDataTree() {
        return new OrcaTree(
                damage -> LOG.error("This server will load its tree again, as {}", damage.getMessage(), damage));
    }

    OrcaTree tree() {
        return (OrcaTree) dataTree;
    }

    /** Changes whenever the tree is thrown away. */
    long generation() {
        return generation.get();
    }

    /** Ends a scrub under way, for which files that are deleted on purpose would look like damage. */
    void nextGeneration() {
        generation.incrementAndGet();
    }

    /** True if the tree is the one that the files describe. */
    boolean isSettled() {
        return loaded && !received;
    }

    void markLoaded() {
        loaded = true;
        received = false;
    }

    @Override
    public boolean isInitialized() {
        return loaded;
    }

    @Override
    public void clear() {
        if (loaded) {
            tree().live().damage().ifPresent(damage -> storage.noteRepair(damage + "; dropped it, to load it again"));
        }
        generation.incrementAndGet();
        loaded = false;
        super.clear();
    }

    @Override
    public long loadDataBase() throws IOException {
        storage.loadIfCleared();
        return getDataTreeLastProcessedZxid();
    }

    /** Applies what was logged and not yet applied. On damage the tree is cleared, so the next use loads afresh. */
    @Override
    public long fastForwardDataBase() throws IOException {
        if (received || tree().live().damage().isPresent()) {
            clear();
        }
        if (!loaded) {
            return loadDataBase();
        }
        synchronized (storage) {
            long logged = storage.log().writtenOut();
            if (storage.folder().witness()) {
                setlastProcessedZxid(logged);
            }
            if (logged > getDataTreeLastProcessedZxid()
                    && !replay(new LogScan(storage.folder(), getDataTreeLastProcessedZxid(), logged), logged)) {
                clear();
                return loadDataBase();
            }
        }
        return getDataTreeLastProcessedZxid();
    }

    /** Returns false if a hole or an error stops the replay before {@code through}. */
    private boolean replay(LogScan scan, long through) throws IOException {
        try {
            untilLoss(scan, (zxid, txn) -> apply(txn, through));
        } catch (RuntimeException e) {
            LOG.warn("Cannot apply the log to the tree in memory, so the tree is loaded afresh", e);
            return false;
        }
        return scan.losses(through).isEmpty();
    }

    interface TxnVisitor {
        void visit(long zxid, byte[] txn) throws IOException;
    }

    /** Runs the scan as far as its first hole that costs a transaction. */
    static void untilLoss(LogScan scan, TxnVisitor visitor) throws IOException {
        scan.run(
                (record, predecessor) -> {
                    boolean whole =
                            scan.holes().isEmpty() || scan.losses(Zxids.NONE).isEmpty();
                    if (whole) {
                        visitor.visit(record.zxid(), record.txn());
                    }
                    return whole;
                },
                LogScan.FULL_SPEED);
    }

    /** @param through where the replay will end */
    TxnLogEntry apply(byte[] txn, long through) throws IOException {
        TxnLogEntry entry = SerializeUtils.deserializeTxn(txn);
        TxnHeader header = entry.getHeader();
        if (storage.folder().witness()) {
            setlastProcessedZxid(header.getZxid());
            return entry;
        }
        try {
            snapLog.processTransaction(header, dataTree, sessionsWithTimeouts, entry.getTxn());
        } catch (KeeperException.NoNodeException e) {
            throw new IOException("Cannot apply transaction " + Zxids.hex(header.getZxid()), e);
        }
        dataTree.compareDigest(header, entry.getTxn(), entry.getDigest());
        if (committedLog.isEmpty()
                && Zxids.epoch(through) == Zxids.epoch(header.getZxid())
                && through - header.getZxid() >= commitLogCount) {
            // Later ones would push it out of those that are kept for learners.
            return entry;
        }
        Request request = new Request(0, header.getCxid(), header.getType(), header, entry.getTxn(), header.getZxid());
        request.setTxnDigest(entry.getDigest());
        addCommittedProposal(request);
        return entry;
    }

    @Override
    public void deserializeSnapshot(InputArchive archive) throws IOException {
        received = true;
        super.deserializeSnapshot(archive);
        loaded = true;
    }

    @Override
    public boolean truncateLog(long zxid) throws IOException {
        return storage.truncate(zxid);
    }

    @Override
    public synchronized void initConfigInZKDatabase(@Nullable QuorumVerifier verifier) {
        config = verifier;
        super.initConfigInZKDatabase(verifier);
    }

    /** The first snapshot is written before the configuration is known. */
    void restoreConfigNode() {
        initConfigInZKDatabase(config);
    }

    @Override
    public void addCommittedProposal(Request request) {
        super.addCommittedProposal(new CommittedTxn(request, tree().live()));
    }

    /** For an observer master's learners. */
    @Override
    public void serializeSnapshot(OutputArchive archive) throws IOException {
        tree().freeze().serializeWithSessions(archive);
    }

    /**
     * The log from the last record at or below {@code startZxid} on, or nothing if that is too much, has a hole or
     * hangs, so that the follower gets a snapshot.
     */
    @Override
    public Iterator<Leader.Proposal> getProposalsFromTxnLog(long startZxid, long sizeLimit) {
        try {
            Long first = storage.folder().logs().floorKey(startZxid);
            if (sizeLimit >= 0 && first != null) {
                long limit = sizeLimit == 0 ? MAX_DIFF_BYTES : Math.min(sizeLimit, MAX_DIFF_BYTES);
                return readProposals(first, startZxid, limit).iterator();
            }
        } catch (IOException e) {
            LOG.warn("Cannot read the log from {} for a follower", Zxids.hex(startZxid), e);
        }
        return Collections.emptyIterator();
    }

    List<Entry> entriesAfter(long zxid, int aboutBytes) throws IOException {
        List<Entry> entries = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        new LogScan(
                        storage.folder(),
                        zxid,
                        storage.flushedZxid() > zxid ? storage.flushedZxid() : timedWrite.writtenOut())
                .run(
                        (record, predecessor) -> {
                            long previous = entries.isEmpty()
                                    ? zxid
                                    : entries.get(entries.size() - 1).zxid();
                            // The start of an epoch names the last record before it.
                            boolean bridged =
                                    Zxids.counter(previous) == 0 && predecessor != Zxids.NONE && predecessor < previous;
                            if (predecessor != previous && record.zxid() != previous + 1 && !bridged) {
                                return false;
                            }
                            byte[] txn = record.txn();
                            entries.add(Entry.of(record.zxid(), txn));
                            return bytes.addAndGet(txn.length) < aboutBytes;
                        },
                        LogScan.FULL_SPEED);
        return entries;
    }

    private List<Leader.Proposal> readProposals(long firstOfFile, long startZxid, long limit) throws IOException {
        long logged = timedWrite.writtenOut();
        List<Leader.Proposal> proposals = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        LogScan scan = new LogScan(storage.folder(), firstOfFile - 1, logged);
        scan.run(
                (record, predecessor) -> {
                    if (record.zxid() <= startZxid) {
                        proposals.clear();
                        bytes.set(0);
                    }
                    byte[] txn = record.txn();
                    proposals.add(new Leader.Proposal(new QuorumPacket(Leader.PROPOSAL, record.zxid(), txn, null)));
                    return bytes.addAndGet(txn.length) <= limit || record.zxid() <= startZxid;
                },
                LogScan.FULL_SPEED);
        if (bytes.get() > limit) {
            return List.of();
        }
        if (scan.losses(logged).stream().anyMatch(hole -> hole.anchor() > startZxid)) {
            storage.suspectDamage();
            return List.of();
        }
        return proposals;
    }
}
