package dev.orca.bench.store;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.zookeeper.AsyncCallback.StringCallback;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ZKConfig;
import site.ycsb.Status;

/** A session of ZooKeeper's own Java client. A record is a child of one folder znode. */
public final class ZooKeeperStore implements Store {
    /** The reply to an insert whose key is taken. */
    public static final Status EXISTS = new Status("EXISTS", "The key is already there.");

    private static final int SESSION_TIMEOUT_MS = 30_000;
    private static final int ANY_VERSION = -1;

    /** ZooKeeper lists all children in one reply, and the default of 1 MB holds about 38,000 of YCSB's keys. */
    private static final int MAX_REPLY_BYTES = 256 << 20;

    private final ZooKeeper zooKeeper;
    private final Scans scans;
    private final String folder;

    private ZooKeeperStore(ZooKeeper zooKeeper, String folder) {
        this.zooKeeper = zooKeeper;
        this.scans = new Scans(zooKeeper);
        this.folder = folder;
    }

    /**
     * Opens a session.
     *
     * @param folder the parent of all keys, such as {@code /ycsb}, or empty for the root
     */
    public static ZooKeeperStore connect(String connectString, String folder, Duration patience)
            throws IOException, InterruptedException {
        CountDownLatch connected = new CountDownLatch(1);
        ZKClientConfig config = new ZKClientConfig();
        if (config.getProperty(ZKConfig.JUTE_MAXBUFFER) == null) {
            config.setProperty(ZKConfig.JUTE_MAXBUFFER, Integer.toString(MAX_REPLY_BYTES));
        }
        Watcher watcher = event -> {
            if (event.getState() == KeeperState.SyncConnected) {
                connected.countDown();
            }
        };
        ZooKeeper zooKeeper = new ZooKeeper(connectString, SESSION_TIMEOUT_MS, watcher, config);
        ZooKeeperStore store = new ZooKeeperStore(zooKeeper, folder);
        boolean open = false;
        try {
            open = connected.await(patience.toNanos(), TimeUnit.NANOSECONDS);
        } finally {
            if (!open) {
                store.close();
            }
        }
        if (!open) {
            throw new IOException("no session with " + connectString + " after " + patience.toMillis() + " ms");
        }
        return store;
    }

    @Override
    public void read(String key, Reply reply) {
        zooKeeper.getData(
                path(key), false, (code, path, context, data, stat) -> reply.accept(status(code), data), null);
    }

    /** A key with slashes is scanned among its siblings, and the names in the reply are theirs. */
    @Override
    public void scan(String startKey, int count, ScanReply reply) {
        String path = path(startKey);
        int slash = path.lastIndexOf('/');
        scans.start(path.substring(0, slash), path.substring(slash + 1), count, reply);
    }

    /** Lists the folder, and hands over each record. All requests are in flight at once. */
    public void readAll(int perRequest, BiConsumer<String, byte[]> each, Reply reply) {
        zooKeeper.getChildren(
                Scans.pathOf(folder),
                false,
                (code, path, context, names) -> {
                    if (code == Code.OK.intValue()) {
                        new Reads(zooKeeper, folder, each, status -> reply.accept(status, null))
                                .send(names, perRequest);
                    } else {
                        reply.accept(status(code), null);
                    }
                },
                null);
    }

    @Override
    public void update(String key, byte[] value, Reply reply) {
        zooKeeper.setData(
                path(key), value, ANY_VERSION, (code, path, context, stat) -> reply.accept(status(code), null), null);
    }

    @Override
    public void insert(String key, byte[] value, Reply reply) {
        StringCallback callback = (code, path, context, name) -> reply.accept(status(code), null);
        zooKeeper.create(path(key), value, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT, callback, null);
    }

    @Override
    public void insertAll(Map<String, byte[]> records, Reply reply) {
        List<Op> creates = records.entrySet().stream()
                .map(entry ->
                        Op.create(path(entry.getKey()), entry.getValue(), Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT))
                .toList();
        zooKeeper.multi(creates, (code, path, context, results) -> reply.accept(status(code), null), null);
    }

    @Override
    public void delete(String key, Reply reply) {
        zooKeeper.delete(path(key), ANY_VERSION, (code, path, context) -> reply.accept(status(code), null), null);
    }

    @Override
    public void catchUp(Reply reply) {
        zooKeeper.sync("/", (code, path, context) -> reply.accept(status(code), null), null);
    }

    /** Leaves a watch on the key, which need not exist. */
    public void watch(String key, Reply reply) {
        zooKeeper.exists(path(key), true, (code, path, context, stat) -> reply.accept(status(code), null), null);
    }

    @Override
    public boolean usable() {
        return zooKeeper.getState().isAlive();
    }

    @Override
    public void close() {
        try {
            zooKeeper.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private String path(String key) {
        return folder + "/" + key;
    }

    static Status status(int code) {
        if (code == Code.OK.intValue()) {
            return Status.OK;
        }
        if (code == Code.NONODE.intValue()) {
            return Status.NOT_FOUND;
        }
        if (code == Code.NODEEXISTS.intValue()) {
            return EXISTS;
        }
        return new Status(Code.get(code).name(), "ZooKeeper answered with error " + code + ".");
    }
}
