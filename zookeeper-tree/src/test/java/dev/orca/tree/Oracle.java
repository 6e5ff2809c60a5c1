package dev.orca.tree;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.StatPersisted;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.DataTree.ProcessTxnResult;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.apache.zookeeper.server.watch.WatchManager;
import org.apache.zookeeper.server.watch.WatcherOrBitSet;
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
import org.apache.zookeeper.txn.TxnHeader;

/** ZooKeeper's own tree, which takes the same transactions and answers in the same terms. */
final class Oracle {
    final DataTree tree = new DataTree();
    final Map<Long, Integer> sessions = new HashMap<>();
    private final List<Change> changes = new ArrayList<>();

    private record Logged(int type, Record body) {}

    Oracle() {
        listen(
                "dataWatches",
                Map.of(
                        EventType.NodeCreated, Change.Kind.CREATED,
                        EventType.NodeDeleted, Change.Kind.DELETED,
                        EventType.NodeDataChanged, Change.Kind.DATA_CHANGED));
        listen("childWatches", Map.of(EventType.NodeChildrenChanged, Change.Kind.CHILDREN_CHANGED));
    }

    /** No watch hears of every kind of event on every path, so this takes the place of the watch manager. */
    private void listen(String fieldName, Map<EventType, Change.Kind> kinds) {
        try {
            Field field = DataTree.class.getDeclaredField(fieldName);
            field.setAccessible(true);
            field.set(tree, new WatchManager() {
                @Override
                public WatcherOrBitSet triggerWatch(
                        String path, EventType type, long zxid, List<ACL> acl, WatcherOrBitSet suppressed) {
                    if (kinds.containsKey(type)) {
                        changes.add(new Change(kinds.get(type), path, acl(acl)));
                    }
                    return null;
                }
            });
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Oracle load(byte[] snapshot) throws IOException {
        Oracle oracle = new Oracle();
        SerializeUtils.deserializeSnapshot(
                oracle.tree, BinaryInputArchive.getArchive(new ByteArrayInputStream(snapshot)), oracle.sessions);
        return oracle;
    }

    byte[] snapshot() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        writeSnapshot(out);
        return out.toByteArray();
    }

    void writeSnapshot(OutputStream out) throws IOException {
        SerializeUtils.serializeSnapshot(tree, BinaryOutputArchive.getArchive(out), sessions);
    }

    Applied apply(History.Step step) {
        if (step.txn() instanceof Txn.OpenSession open) {
            sessions.put(open.session(), open.timeoutMillis());
        } else if (step.txn() instanceof Txn.CloseSession close) {
            sessions.remove(close.session());
        }
        Logged logged = logged(step.txn(), step.plainCreates());
        changes.clear();
        TxnHeader header = new TxnHeader(step.session(), 0, step.zxid(), step.time(), logged.type);
        return new Applied(outcome(tree.processTxn(header, logged.body)), List.copyOf(changes));
    }

    private static Logged logged(Txn txn, boolean plainCreates) {
        if (txn instanceof Txn.Create create) {
            return loggedCreate(create, plainCreates);
        } else if (txn instanceof Txn.Delete delete) {
            return new Logged(OpCode.delete, new DeleteTxn(delete.path()));
        } else if (txn instanceof Txn.SetData set) {
            return new Logged(OpCode.setData, new SetDataTxn(set.path(), set.value(), set.version()));
        } else if (txn instanceof Txn.SetAcl set) {
            return new Logged(OpCode.setACL, new SetACLTxn(set.path(), acl(set.acl()), set.aversion()));
        } else if (txn instanceof Txn.Check check) {
            return new Logged(OpCode.check, new CheckVersionTxn(check.path(), 0));
        } else if (txn instanceof Txn.Refused refused) {
            return new Logged(OpCode.error, new ErrorTxn(refused.error()));
        } else if (txn instanceof Txn.OpenSession open) {
            return new Logged(OpCode.createSession, new CreateSessionTxn(open.timeoutMillis()));
        } else if (txn instanceof Txn.CloseSession close) {
            return new Logged(OpCode.closeSession, close.paths().isEmpty() ? null : new CloseSessionTxn(close.paths()));
        }
        List<org.apache.zookeeper.txn.Txn> parts = new ArrayList<>();
        for (Txn.Part part : ((Txn.Multi) txn).parts()) {
            Logged logged = logged(part, plainCreates);
            parts.add(new org.apache.zookeeper.txn.Txn(logged.type, bytes(logged.body)));
        }
        return new Logged(OpCode.multi, new MultiTxn(parts));
    }

    private static Logged loggedCreate(Txn.Create create, boolean plain) {
        String path = create.path();
        List<ACL> acl = acl(create.acl());
        int cversion = create.parentCversion();
        if (create.owner() == Owners.CONTAINER) {
            return new Logged(OpCode.createContainer, new CreateContainerTxn(path, create.value(), acl, cversion));
        }
        if (create.owner() >>> 56 == 0xff) {
            long ttl = Owners.ttlMillis(create.owner());
            return new Logged(OpCode.createTTL, new CreateTTLTxn(path, create.value(), acl, cversion, ttl));
        }
        CreateTxn body = new CreateTxn(path, create.value(), acl, create.owner() != Owners.NONE, cversion);
        return new Logged(plain ? OpCode.create : OpCode.create2, body);
    }

    private static byte[] bytes(Record record) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            record.serialize(BinaryOutputArchive.getArchive(out), "txn");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    private static Outcome outcome(ProcessTxnResult result) {
        List<Outcome> parts = result.multiResult == null
                ? List.of()
                : result.multiResult.stream().map(Oracle::outcome).toList();
        return new Outcome(result.err, result.path, result.stat == null ? null : stat(result.stat), parts);
    }

    static Stat stat(org.apache.zookeeper.data.Stat stat) {
        return new Stat(
                stat.getCzxid(),
                stat.getMzxid(),
                stat.getCtime(),
                stat.getMtime(),
                stat.getVersion(),
                stat.getCversion(),
                stat.getAversion(),
                stat.getEphemeralOwner(),
                stat.getDataLength(),
                stat.getNumChildren(),
                stat.getPzxid());
    }

    static StoredStat stat(StatPersisted stat) {
        return new StoredStat(
                stat.getCzxid(),
                stat.getMzxid(),
                stat.getCtime(),
                stat.getMtime(),
                stat.getVersion(),
                stat.getCversion(),
                stat.getAversion(),
                stat.getEphemeralOwner(),
                stat.getPzxid());
    }

    static List<Acl.Entry> entries(List<ACL> acl) {
        return acl.stream()
                .map(entry -> new Acl.Entry(
                        entry.getPerms(),
                        entry.getId().getScheme(),
                        entry.getId().getId()))
                .toList();
    }

    private static Acl acl(List<ACL> acl) {
        return Acl.of(entries(acl));
    }

    private static List<ACL> acl(Acl acl) {
        return acl.entries().stream()
                .map(entry -> new ACL(entry.permissions(), new Id(entry.scheme(), entry.id())))
                .toList();
    }
}
