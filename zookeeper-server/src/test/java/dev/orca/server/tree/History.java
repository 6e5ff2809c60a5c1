package dev.orca.server.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import dev.orca.server.link.Records;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.DeleteContainerRequest;
import org.apache.zookeeper.MultiOperationRecord;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.InlinePrep;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.txn.CloseSessionTxn;
import org.apache.zookeeper.txn.CreateSessionTxn;

/** Transactions as ZooKeeper's leader makes them from requests, on ZooKeeper's own tree. */
public final class History {
    public static final long EPOCH_START = 1L << 32;

    private static final List<String> NAMES = List.of("a", "b", "c");
    /** None is below another, since ZooKeeper does not count for nested quotas. */
    private static final List<String> QUOTA_PATHS = List.of("/a", "/b/a", "/b/b");

    private final Leader leader = new Leader();
    private final InlinePrep prep = new InlinePrep(leader, write -> {});
    private final List<byte[]> txns = new ArrayList<>();
    private final List<Long> sessions = new ArrayList<>();
    private long lastSession;
    private long session;
    private boolean closesListPaths = true;

    public History() {
        openSession();
    }

    public static List<ACL> acl(int number) {
        List<ACL> acl = new ArrayList<>(OPEN_ACL_UNSAFE);
        acl.add(new ACL(ZooDefs.Perms.READ, new Id("digest", "user" + number + ":hash")));
        return acl;
    }

    /** Serialised, with their digests. The first has the zxid after {@link #EPOCH_START}. */
    public List<byte[]> txns() {
        return txns;
    }

    /** From now on a session's close has the form of ZooKeeper 3.5. */
    public History withUnlistedCloses() {
        closesListPaths = false;
        return this;
    }

    public History openSession() {
        session = ++lastSession;
        sessions.add(session);
        return submit(OpCode.createSession, new CreateSessionTxn(10_000 + (int) session));
    }

    public History closeSession() {
        sessions.remove(session);
        return submit(OpCode.closeSession, null);
    }

    public History create(String path, CreateMode mode) {
        return submit(Op.create(path, new byte[1], OPEN_ACL_UNSAFE, mode));
    }

    public History create(String path) {
        return create(path, CreateMode.PERSISTENT);
    }

    public History delete(String path) {
        return submit(Op.delete(path, -1));
    }

    public History setData(String path, String value) {
        return submit(Op.setData(path, value.getBytes(UTF_8), -1));
    }

    public History setAcl(String path, List<ACL> acl) {
        return submit(OpCode.setACL, new SetACLRequest(path, acl, -1));
    }

    /** Few names, so that they are deleted and made again often. Some requests fail. */
    public History random(Random random, int length, boolean quotas) {
        while (txns.size() < length) {
            session = sessions.get(random.nextInt(sessions.size()));
            switch (random.nextInt(16)) {
                case 0 -> closeSession().openSession();
                case 1 -> (sessions.size() < 3 ? this : closeSession()).openSession();
                case 2, 3 -> setAcl(existing(random), acl(random.nextInt(12)));
                case 4, 5 -> submit(OpCode.multi, new MultiOperationRecord(multi(random)));
                case 6 -> deleteAll(existing(random)).forEach(this::submit);
                case 7 -> submit(OpCode.deleteContainer, new DeleteContainerRequest(existing(random)));
                case 8 -> (quotas ? toggleQuota(random) : List.of(op(random))).forEach(this::submit);
                default -> submit(op(random));
            }
        }
        return this;
    }

    private Op op(Random random) {
        String path = existing(random);
        int version = random.nextInt(8) == 0 ? random.nextInt(2) : -1;
        return switch (random.nextInt(8)) {
            case 0 -> Op.delete(path, version);
            case 1, 2 -> Op.setData(path, data(random), version);
            default -> create(random, (path.equals("/") ? "" : path) + "/" + NAMES.get(random.nextInt(NAMES.size())));
        };
    }

    private static Op create(Random random, String path) {
        CreateMode mode = switch (random.nextInt(5)) {
            case 0, 1 -> CreateMode.PERSISTENT;
            case 2 -> CreateMode.EPHEMERAL;
            default -> CreateMode.values()[random.nextInt(CreateMode.values().length)];
        };
        List<ACL> acl = acl(random.nextInt(12));
        return mode.isTTL()
                ? Op.create(path, data(random), acl, mode, 1 + random.nextInt(1000))
                : Op.create(path, data(random), acl, mode);
    }

    private static byte[] data(Random random) {
        return random.nextInt(6) == 0 ? null : ("v" + random.nextInt(1 << random.nextInt(20))).getBytes(UTF_8);
    }

    private List<Op> multi(Random random) {
        String path = existing(random);
        List<Op> ops = new ArrayList<>(List.of(Op.check(path, random.nextInt(8) == 0 ? 0 : -1)));
        if (random.nextBoolean() && !path.equals("/")) {
            ops.addAll(deleteAll(path));
            ops.add(Op.create(path, data(random), acl(random.nextInt(12)), CreateMode.PERSISTENT));
            ops.add(create(random, path + "/" + NAMES.get(random.nextInt(NAMES.size()))));
        }
        Stream.generate(() -> op(random)).limit(random.nextInt(3)).forEach(ops::add);
        return ops;
    }

    /** As ZooKeeper's command line does it: the limit, and then the count. */
    private List<Op> toggleQuota(Random random) {
        String path = QUOTA_PATHS.get(random.nextInt(QUOTA_PATHS.size()));
        if (tree().getNode(Quotas.quotaPath(path)) != null) {
            return deleteAll(Quotas.quotaPath(path));
        }
        return Stream.of(Quotas.quotaPath("/b"), Quotas.quotaPath(path), Quotas.limitPath(path), Quotas.statPath(path))
                .map(node ->
                        Op.create(node, "count=5,bytes=-1".getBytes(UTF_8), OPEN_ACL_UNSAFE, CreateMode.PERSISTENT))
                .toList();
    }

    private List<Op> deleteAll(String path) {
        List<Op> deletes = new ArrayList<>();
        if (!path.equals("/")) {
            children(path).forEach(child -> deletes.addAll(deleteAll(child)));
            deletes.add(Op.delete(path, -1));
        }
        return deletes;
    }

    private String existing(Random random) {
        String path = "/";
        for (int depth = random.nextInt(4); depth > 0 && !children(path).isEmpty(); depth--) {
            List<String> children = children(path);
            path = children.get(random.nextInt(children.size()));
        }
        return path;
    }

    private List<String> children(String path) {
        return tree().getNode(path).getChildren().stream()
                .map(name -> (path.equals("/") ? "" : path) + "/" + name)
                .filter(child -> !child.equals(Quotas.procZookeeper))
                .sorted()
                .toList();
    }

    private DataTree tree() {
        return leader.getZKDatabase().getDataTree();
    }

    private History submit(Op op) {
        return submit(op.getType(), op.toRequestRecord());
    }

    private History submit(int type, Record body) {
        Request request =
                new Request(null, session, txns.size(), type, RequestRecord.fromBytes(bytes(body)), List.of());
        byte[] txn = prep.prepare(request, EPOCH_START + txns.size());
        if (request.getTxn() instanceof CloseSessionTxn && !closesListPaths) {
            txn = Records.serialise(request.getHdr(), null, request.getTxnDigest());
        }
        txns.add(txn);
        leader.processTxn(request);
        return this;
    }

    private static byte[] bytes(Record body) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            if (body != null) {
                body.serialize(BinaryOutputArchive.getArchive(out), "body");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    private static final class Leader extends ZooKeeperServer {
        Leader() {
            setZKDatabase(new ZKDatabase(null) {
                @Override
                public DataTree createDataTree() {
                    return new DataTree();
                }
            });
            setZxid(EPOCH_START);
            createSessionTracker();
        }
    }
}
