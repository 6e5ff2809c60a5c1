package dev.orca.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.zookeeper.AsyncCallback.StringCallback;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.OpResult.SetDataResult;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Writes with a {@link Durability}, {@link Barrier}s, and the ensemble's mode, over a standard {@link ZooKeeper}
 * handle that stays usable for all else. It works on Apache ZooKeeper too.
 *
 * <p>Arguments, results and exceptions are those of the handle's methods of the same name. Nothing is retried: after a
 * connection loss a write may or may not have happened. Futures complete on the handle's event thread, so do not
 * block in what you chain to them. Safe for any thread.
 */
public final class OrcaClient implements AutoCloseable {
    /** What {@link #mode} says of a server that is not Orca. */
    public static final String UPSTREAM = "zookeeper";

    private static final String MODE_PATH = "/zookeeper/orca/mode";
    private static final int ANY_VERSION = -1;

    private final ZooKeeper zooKeeper;
    private final ConnectionWatch connection;
    private final boolean ownsHandle;

    private OrcaClient(ZooKeeper zooKeeper, boolean ownsHandle) throws KeeperException, InterruptedException {
        this.zooKeeper = zooKeeper;
        this.connection = ConnectionWatch.on(zooKeeper);
        this.ownsHandle = ownsHandle;
    }

    /** Works over a connected handle, which stays the caller's to close. It costs one round trip, so keep it. */
    public static OrcaClient over(ZooKeeper zooKeeper) throws KeeperException, InterruptedException {
        return new OrcaClient(zooKeeper, false);
    }

    /**
     * Opens a session of its own, and waits up to {@code sessionTimeout} for it. If this throws, nothing stays open.
     *
     * @param acceptedModes as for {@link #requireMode}, or none to accept any
     * @throws KeeperException.ConnectionLossException if no server answers in time
     */
    public static OrcaClient connect(String connectString, Duration sessionTimeout, String... acceptedModes)
            throws IOException, KeeperException, InterruptedException, WrongModeException {
        CountDownLatch connected = new CountDownLatch(1);
        ZooKeeper zooKeeper = new ZooKeeper(connectString, Math.toIntExact(sessionTimeout.toMillis()), event -> {
            if (event.getState() == KeeperState.SyncConnected) {
                connected.countDown();
            }
        });
        try {
            if (!connected.await(sessionTimeout.toMillis(), TimeUnit.MILLISECONDS)) {
                throw KeeperException.create(Code.CONNECTIONLOSS, connectString);
            }
            OrcaClient client = new OrcaClient(zooKeeper, true);
            if (acceptedModes.length > 0) {
                client.requireMode(acceptedModes);
            }
            return client;
        } catch (KeeperException | InterruptedException | WrongModeException | RuntimeException e) {
            close(zooKeeper);
            throw e;
        }
    }

    /** The handle, for reads, watches and all else. */
    public ZooKeeper zooKeeper() {
        return zooKeeper;
    }

    /**
     * The mode in force on the connected server: a name such as {@code cad}, a pair of rules such as
     * {@code disk+active-set}, or {@link #UPSTREAM}. An operator can change it while the session lasts.
     */
    public String mode() throws KeeperException, InterruptedException {
        try {
            byte[] name = zooKeeper.getData(MODE_PATH, false, null);
            return name == null ? UPSTREAM : new String(name, UTF_8);
        } catch (KeeperException.NoNodeException e) {
            return UPSTREAM;
        }
    }

    /** Throws {@link WrongModeException} unless {@link #mode} is now one of these. */
    public void requireMode(String... acceptedModes) throws KeeperException, InterruptedException, WrongModeException {
        if (acceptedModes.length == 0) {
            throw new IllegalArgumentException("name at least one mode");
        }
        String actual = mode();
        if (!List.of(acceptedModes).contains(actual)) {
            throw new WrongModeException(actual, List.of(acceptedModes));
        }
    }

    /** A barrier for the writes that the handle sends from now on. Taking it costs no request. */
    public Barrier newBarrier() {
        return new Barrier(zooKeeper, connection);
    }

    /**
     * The children that match, in name order. It fetches the first page now, and each later one when the stream gets there,
     * so a child that matches all the while comes exactly once. The stream may throw a {@link QueryBrokenOffException}.
     *
     * @throws KeeperException such as {@code NoNode} or {@code NoAuth}, for the parent
     * @throws IllegalArgumentException if the server finds fault with the query
     * @throws NotOrcaException if the server cannot answer queries
     */
    public Stream<Child> query(Query query) throws KeeperException, InterruptedException {
        return StreamSupport.stream(new Pages(zooKeeper, query), false);
    }

    /** Creates a znode and returns its path. For a TTL, use {@link #multi}. */
    public String create(String path, byte @Nullable [] data, List<ACL> acl, CreateMode mode, Durability durability)
            throws KeeperException, InterruptedException {
        if (createsPlainly(mode, durability)) {
            return zooKeeper.create(path, data, acl, mode);
        }
        durably(Op.create(path, data, acl, mode));
        return path;
    }

    /** As {@link #create}, without blocking. */
    public CompletableFuture<String> createAsync(
            String path, byte @Nullable [] data, List<ACL> acl, CreateMode mode, Durability durability) {
        if (!createsPlainly(mode, durability)) {
            return durablyAsync(Op.create(path, data, acl, mode)).thenApply(result -> path);
        }
        CompletableFuture<String> future = new CompletableFuture<>();
        StringCallback callback = (code, ignored, context, name) -> complete(future, code, path, name);
        zooKeeper.create(path, data, acl, mode, callback, null);
        return future;
    }

    /** Replaces a znode's data if it has that version, or any for -1. */
    public Stat setData(String path, byte @Nullable [] data, int version, Durability durability)
            throws KeeperException, InterruptedException {
        return plain(durability)
                ? zooKeeper.setData(path, data, version)
                : ((SetDataResult) durably(Op.setData(path, data, version))).getStat();
    }

    /** As {@link #setData}, without blocking. */
    public CompletableFuture<Stat> setDataAsync(
            String path, byte @Nullable [] data, int version, Durability durability) {
        if (!plain(durability)) {
            return durablyAsync(Op.setData(path, data, version))
                    .thenApply(result -> ((SetDataResult) result).getStat());
        }
        CompletableFuture<Stat> future = new CompletableFuture<>();
        zooKeeper.setData(
                path, data, version, (code, ignored, context, stat) -> complete(future, code, path, stat), null);
        return future;
    }

    /** Deletes a znode if it has that version, or any for -1. */
    public void delete(String path, int version, Durability durability) throws KeeperException, InterruptedException {
        if (plain(durability)) {
            zooKeeper.delete(path, version);
        } else {
            durably(Op.delete(path, version));
        }
    }

    /** As {@link #delete}, without blocking. */
    public CompletableFuture<Void> deleteAsync(String path, int version, Durability durability) {
        if (!plain(durability)) {
            return durablyAsync(Op.delete(path, version)).thenAccept(result -> {});
        }
        CompletableFuture<String> future = new CompletableFuture<>();
        zooKeeper.delete(path, version, (code, ignored, context) -> complete(future, code, path, path), null);
        return future.thenAccept(deleted -> {});
    }

    /** Applies all of the writes or none, and returns a result for each. */
    public List<OpResult> multi(List<Op> ops, Durability durability) throws KeeperException, InterruptedException {
        int count = ops.size();
        return List.copyOf(zooKeeper.multi(withCheck(ops, durability)).subList(0, count));
    }

    /** As {@link #multi}, without blocking. */
    public CompletableFuture<List<OpResult>> multiAsync(List<Op> ops, Durability durability) {
        return send(ops, durability, null);
    }

    /** Ends the session if {@link #connect} opened it, and otherwise leaves the handle open. Barriers fail from now. */
    @Override
    public void close() {
        if (ownsHandle) {
            close(zooKeeper);
        } else {
            connection.remove();
        }
    }

    private OpResult durably(Op op) throws KeeperException, InterruptedException {
        try {
            return multi(List.of(op), Durability.DURABLE).get(0);
        } catch (KeeperException withoutPath) {
            throw KeeperException.create(withoutPath.code(), op.getPath());
        }
    }

    private CompletableFuture<OpResult> durablyAsync(Op op) {
        return send(List.of(op), Durability.DURABLE, op.getPath()).thenApply(results -> results.get(0));
    }

    private CompletableFuture<List<OpResult>> send(List<Op> ops, Durability durability, @Nullable String path) {
        int count = ops.size();
        CompletableFuture<List<OpResult>> future = new CompletableFuture<>();
        zooKeeper.multi(
                withCheck(ops, durability),
                (code, ignored, context, results) -> complete(future, code, path, results),
                null);
        return future.thenApply(results -> List.copyOf(results.subList(0, count)));
    }

    /** Orca makes a multi with a check durable before it replies. The check goes last, so results keep their places. */
    private static List<Op> withCheck(List<Op> ops, Durability durability) {
        List<Op> all = new ArrayList<>(ops);
        if (!plain(durability) && ops.stream().noneMatch(Op.Check.class::isInstance)) {
            all.add(Op.check("/", ANY_VERSION));
        }
        return all;
    }

    /** Sequential creates are always durable, and a multi would return their names with the chroot left on. */
    private static boolean createsPlainly(CreateMode mode, Durability durability) {
        return plain(durability) || mode.isSequential();
    }

    private static boolean plain(Durability durability) {
        return durability.equals(Durability.PLAIN);
    }

    private static <T> void complete(CompletableFuture<T> future, int code, @Nullable String path, T result) {
        if (code == Code.OK.intValue()) {
            future.complete(result);
        } else {
            future.completeExceptionally(KeeperException.create(Code.get(code), path));
        }
    }

    private static void close(ZooKeeper zooKeeper) {
        try {
            zooKeeper.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
