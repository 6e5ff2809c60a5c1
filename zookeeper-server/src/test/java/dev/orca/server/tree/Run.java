package dev.orca.server.tree;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.ByteBufferInputStream;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.TxnLogEntry;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.apache.zookeeper.txn.CloseSessionTxn;
import org.apache.zookeeper.txn.CreateContainerTxn;
import org.apache.zookeeper.txn.CreateSessionTxn;
import org.apache.zookeeper.txn.CreateTTLTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.DeleteTxn;
import org.apache.zookeeper.txn.MultiTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.Txn;
import org.apache.zookeeper.txn.TxnHeader;

/** A tree on its way through a history. It can stop within a transaction, where a snapshot's thread can find it. */
public final class Run {
    private final List<byte[]> txns;
    private final DataTree tree;
    private final ConcurrentHashMap<Long, Integer> sessions;
    private final Queue<Runnable> restOfTxn = new ArrayDeque<>();
    private Consumer<TxnLogEntry> listener = entry -> {};
    private int begun;

    /** Goes on after the tree's last zxid. */
    public Run(History history, DataTree tree, Map<Long, Integer> sessions) {
        this.txns = history.txns();
        this.tree = tree;
        this.sessions = new ConcurrentHashMap<>(sessions);
        this.begun = (int) tree.lastProcessedZxid;
    }

    /** On ZooKeeper's own tree, from the start. */
    public static Run plain(History history) {
        return new Run(history, new DataTree(), Map.of());
    }

    /** Calls the action after the writer has copied the sessions, the ACLs, and each node, whose path it is given. */
    public static OutputArchive pausing(OutputArchive archive, Consumer<String> action) {
        Class<?>[] types = {OutputArchive.class};
        return (OutputArchive) Proxy.newProxyInstance(Run.class.getClassLoader(), types, (proxy, method, arguments) -> {
            Object tag = arguments[arguments.length - 1];
            if ("path".equals(tag) || "count".equals(tag) || "map".equals(tag)) {
                action.accept(String.valueOf(arguments[0]));
            }
            return method.invoke(archive, arguments);
        });
    }

    public DataTree tree() {
        return tree;
    }

    public ConcurrentHashMap<Long, Integer> sessions() {
        return sessions;
    }

    /** How many transactions have begun to change the tree. */
    int begun() {
        return begun;
    }

    Run telling(Consumer<TxnLogEntry> applied) {
        listener = applied;
        return this;
    }

    /** Applies whole transactions until this many are done. */
    public Run through(int count) {
        while (!restOfTxn.isEmpty()) {
            restOfTxn.remove().run();
        }
        while (begun < count) {
            TxnLogEntry entry = parse(txns.get(begun++));
            finish(entry, entry.getTxn());
        }
        return this;
    }

    public Run toEnd() {
        return through(txns.size());
    }

    /** Makes one change, unless it would begin a transaction past the limit. */
    void step(int limit) {
        if (restOfTxn.isEmpty() && begun < limit) {
            split(parse(txns.get(begun++)));
        }
        if (!restOfTxn.isEmpty()) {
            restOfTxn.remove().run();
        }
    }

    private void split(TxnLogEntry entry) {
        if (entry.getTxn() instanceof MultiTxn multi
                && multi.getTxns().stream().noneMatch(part -> part.getType() == OpCode.error)) {
            multi.getTxns().stream()
                    .filter(part -> part.getType() != OpCode.check)
                    .forEach(part -> addPart(entry.getHeader(), part.getType(), parse(part)));
            restOfTxn.add(() -> finish(entry, new MultiTxn(List.of())));
        } else if (entry.getTxn() instanceof CloseSessionTxn close) {
            close.getPaths2Delete().forEach(path -> addPart(entry.getHeader(), OpCode.delete, new DeleteTxn(path)));
            restOfTxn.add(() -> finish(entry, new CloseSessionTxn(List.of())));
        } else {
            restOfTxn.add(() -> finish(entry, entry.getTxn()));
        }
    }

    private void addPart(TxnHeader whole, int type, Record part) {
        TxnHeader header = new TxnHeader(whole.getClientId(), whole.getCxid(), whole.getZxid(), whole.getTime(), type);
        restOfTxn.add(() -> tree.processTxn(header, part, true));
    }

    private void finish(TxnLogEntry entry, Record rest) {
        TxnHeader header = entry.getHeader();
        if (rest instanceof CreateSessionTxn opened) {
            sessions.put(header.getClientId(), opened.getTimeOut());
        } else if (header.getType() == OpCode.closeSession) {
            sessions.remove(header.getClientId());
        }
        tree.processTxn(header, rest);
        listener.accept(entry);
    }

    private static TxnLogEntry parse(byte[] txn) {
        try {
            return SerializeUtils.deserializeTxn(txn);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Record parse(Txn part) {
        Record record = switch (part.getType()) {
            case OpCode.createTTL -> new CreateTTLTxn();
            case OpCode.createContainer -> new CreateContainerTxn();
            case OpCode.delete -> new DeleteTxn();
            case OpCode.setData -> new SetDataTxn();
            default -> new CreateTxn();
        };
        try {
            ByteBufferInputStream.byteBuffer2Record(ByteBuffer.wrap(part.getData()), record);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return record;
    }
}
