package dev.orca.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.server.engine.Clock;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.common.NetUtils;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.util.AuthUtil;
import org.jspecify.annotations.Nullable;

/** Counts one server's requests for a while. While nobody counts, a request costs one look at an empty list. */
public final class Tally {
    private static final List<Tally> RUNNING = new CopyOnWriteArrayList<>();

    /** Of clients, and of paths. A busy one is all but sure to be among the first so many. */
    private static final int MAX_KEYS = 20_000;

    private static final String OTHER_PATHS = "(other paths)";
    private static final int MULTI_HEADER_BYTES = 2 * Integer.BYTES + 1;

    private final ZooKeeperServer server;
    private final Counter total = new Counter();
    private final Map<ServerCnxn, Sender> clients = new ConcurrentHashMap<>();
    private final Map<String, Counter> paths = new ConcurrentHashMap<>();

    private record Sender(Counter counter, LongSupplier sentBytes, long sentBefore) {}

    private record Counter(AtomicLong reads, AtomicLong writes, AtomicLong bytes) {
        Counter() {
            this(new AtomicLong(), new AtomicLong(), new AtomicLong());
        }

        void add(boolean write, int size) {
            (write ? writes : reads).incrementAndGet();
            bytes.addAndGet(size);
        }

        Load.Counts counts() {
            return new Load.Counts(reads.get(), writes.get(), bytes.get());
        }
    }

    private Tally(ZooKeeperServer server) {
        this.server = server;
    }

    public static boolean isRunning() {
        return !RUNNING.isEmpty();
    }

    /** @param sentBytes how much the connection has been sent so far */
    public static void note(
            ZooKeeperServer server, ServerCnxn from, int type, RequestRecord body, LongSupplier sentBytes) {
        if (type == OpCode.ping || type == OpCode.auth || type == OpCode.sasl) {
            return;
        }
        String path = pathOf(type, body);
        for (Tally tally : RUNNING) {
            if (tally.server.equals(server)) {
                tally.add(from, sentBytes, path, isWrite(type), body.limit());
            }
        }
    }

    /** Counts, while this thread sleeps. */
    static Load take(ZooKeeperServer server, Load.Query query) throws Refusal, InterruptedException {
        if (query.millis() < 1
                || query.millis() > Load.MAX_MILLIS
                || query.limit() < 1
                || query.limit() > Load.MAX_ROWS) {
            throw new Refusal("the time must be up to " + Load.MAX_MILLIS + " ms, and the limit 1 to " + Load.MAX_ROWS);
        }
        Tally tally = new Tally(server);
        long start = Clock.now();
        RUNNING.add(tally);
        try {
            Thread.sleep(query.millis());
        } finally {
            RUNNING.remove(tally);
        }
        return tally.busiest(TimeUnit.NANOSECONDS.toMillis(Clock.now() - start), query.limit());
    }

    private void add(ServerCnxn from, LongSupplier sentBytes, @Nullable String path, boolean write, int size) {
        total.add(write, size);
        Sender sender = clients.get(from);
        if (sender == null && clients.size() < MAX_KEYS) {
            sender = clients.computeIfAbsent(
                    from, unused -> new Sender(new Counter(), sentBytes, sentBytes.getAsLong()));
        }
        if (sender != null) {
            sender.counter.add(write, size);
        }
        if (path != null) {
            Counter counter = paths.get(path);
            if (counter == null) {
                counter = paths.computeIfAbsent(paths.size() < MAX_KEYS ? path : OTHER_PATHS, unused -> new Counter());
            }
            counter.add(write, size);
        }
    }

    private Load busiest(long millis, int limit) {
        return new Load(
                millis,
                total.counts(),
                first(clients, Sender::counter, limit)
                        .map(client -> describe(client.getKey(), client.getValue()))
                        .toList(),
                first(paths, counter -> counter, limit)
                        .map(path ->
                                new Load.Znode(path.getKey(), path.getValue().counts()))
                        .toList());
    }

    private static <K, V> Stream<Map.Entry<K, V>> first(Map<K, V> all, Function<V, Counter> counter, int limit) {
        // A straggler may still count, and a sort needs keys that stand still.
        return all.entrySet().stream()
                .map(entry -> Map.entry(
                        entry, counter.apply(entry.getValue()).counts().requests()))
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(limit)
                .map(Map.Entry::getKey);
    }

    private static Load.Client describe(ServerCnxn connection, Sender sender) {
        InetSocketAddress from = connection.getRemoteSocketAddress();
        String user = connection.getAuthInfo().stream()
                .filter(id -> !id.getScheme().equals("ip"))
                .map(AuthUtil::getUser)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
        return new Load.Client(
                from == null ? "" : NetUtils.formatInetAddr(from),
                connection.getSessionId(),
                Texts.shown(user),
                sender.counter.counts(),
                sender.sentBytes.getAsLong() - sender.sentBefore);
    }

    private static boolean isWrite(int type) {
        return changesChildren(type)
                || type == OpCode.setData
                || type == OpCode.setACL
                || type == OpCode.multi
                || type == OpCode.reconfig
                || type == OpCode.closeSession;
    }

    private static boolean changesChildren(int type) {
        return switch (type) {
            case OpCode.create, OpCode.create2, OpCode.createContainer, OpCode.createTTL, OpCode.delete -> true;
            default -> false;
        };
    }

    /** From the bytes, since ZooKeeper keeps the first parse of a request. A multi goes by its first part. */
    private static @Nullable String pathOf(int type, RequestRecord body) {
        if (type == OpCode.setWatches || type == OpCode.setWatches2 || type == OpCode.reconfig) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.wrap(body.readBytes());
        boolean multi = type == OpCode.multi || type == OpCode.multiRead;
        int start = (multi ? MULTI_HEADER_BYTES : 0) + Integer.BYTES;
        int length = bytes.limit() < start ? 0 : bytes.getInt(start - Integer.BYTES);
        if (length <= 0 || length > bytes.limit() - start) {
            return null;
        }
        String path = new String(bytes.array(), start, Math.min(length, Texts.MAX_CHARS), UTF_8);
        return changesChildren(multi ? bytes.getInt(0) : type)
                ? path.substring(0, path.lastIndexOf('/') + 1) + "*"
                : path;
    }
}
