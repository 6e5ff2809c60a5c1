package dev.orca.faults.workload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.jspecify.annotations.Nullable;

/**
 * Recorded requests on one link. All are asynchronous, because only then does ZooKeeper's client deliver answers and
 * watch events on one thread, in the order in which they arrived.
 */
final class Session {
    final Scene scene;
    final Link link;

    private final Watcher watcher = this::onChange;

    Session(Scene scene, Link link) {
        this.scene = scene;
        this.link = link;
    }

    CompletableFuture<Operation> read(String key) {
        return getData(Kind.READ, key, null);
    }

    CompletableFuture<Operation> watch(String key) {
        return getData(Kind.WATCH, key, watcher);
    }

    CompletableFuture<Operation> write(String key) {
        return setData(begin(Kind.WRITE, key), key, scene.values.incrementAndGet(), -1);
    }

    CompletableFuture<Operation> compareAndSet(String key, int expected) {
        Call call = begin(Kind.CAS, key);
        call.expected = expected;
        return setData(call, key, scene.values.incrementAndGet(), expected);
    }

    CompletableFuture<Operation> guardedWrite(String lock, long token) {
        return setData(begin(Kind.GUARDED_WRITE, lock), lock, token, -1);
    }

    CompletableFuture<Operation> add(String key) {
        Call call = begin(Kind.ADD, key);
        call.value = scene.values.incrementAndGet();
        link.zooKeeper.create(
                scene.path(key) + "/" + call.value,
                encode(call.value),
                ZooDefs.Ids.OPEN_ACL_UNSAFE,
                CreateMode.PERSISTENT,
                (code, path, context, name, stat) -> {
                    call.zxid = stat == null ? 0 : stat.getCzxid();
                    call.end(code);
                },
                null);
        return call.result;
    }

    CompletableFuture<Operation> list(String key) {
        Call call = begin(Kind.LIST, key);
        link.zooKeeper.getChildren(
                scene.path(key),
                false,
                (code, path, context, children, stat) -> {
                    if (stat != null) {
                        call.elements = elements(children);
                        call.zxid = stat.getPzxid();
                    }
                    endRead(call, code);
                },
                null);
        return call.result;
    }

    CompletableFuture<Operation> sync() {
        Call call = begin(Kind.SYNC, "");
        link.zooKeeper.sync(scene.root, (code, path, context) -> call.end(code), null);
        return call.result;
    }

    /** From now on. */
    void recordExpiry() {
        int timeoutMillis = link.zooKeeper.getSessionTimeout();
        link.onExpiry(() -> {
            Call call = begin(Kind.EXPIRY, "");
            call.value = timeoutMillis;
            call.end(Outcome.OK);
        });
    }

    Call begin(Kind kind, String key) {
        return new Call(scene, link, kind, key);
    }

    static byte[] encode(long value) {
        return Long.toString(value).getBytes(US_ASCII);
    }

    static long decode(byte[] data) {
        return number(new String(data, US_ASCII));
    }

    static List<Long> elements(List<String> children) {
        return children.stream().map(Session::number).sorted().toList();
    }

    /** Garbage becomes a value that nobody wrote, which the checkers report. */
    static long number(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    private CompletableFuture<Operation> getData(Kind kind, String key, @Nullable Watcher watch) {
        Call call = begin(kind, key);
        link.zooKeeper.getData(
                scene.path(key),
                watch,
                (code, path, context, data, stat) -> {
                    if (stat != null) {
                        call.value = decode(data);
                        call.version = stat.getVersion();
                        call.zxid = stat.getMzxid();
                    }
                    endRead(call, code);
                },
                null);
        return call.result;
    }

    private CompletableFuture<Operation> setData(Call call, String key, long value, int expected) {
        call.value = value;
        link.zooKeeper.setData(
                scene.path(key),
                encode(value),
                expected,
                (code, path, context, stat) -> {
                    if (stat != null) {
                        call.version = stat.getVersion();
                        call.zxid = stat.getMzxid();
                    }
                    call.end(code);
                },
                null);
        return call.result;
    }

    /** Nobody deletes a key, so its absence is an answer: the oldest state of all. */
    private static void endRead(Call call, int code) {
        if (code == Code.NONODE.intValue()) {
            call.version = -1;
            call.detail = "no such node";
            call.end(Outcome.OK);
        } else {
            call.end(code);
        }
    }

    private void onChange(WatchedEvent event) {
        if (event.getType() != Watcher.Event.EventType.None) {
            Call call = begin(Kind.NOTIFY, event.getPath().substring(scene.root.length() + 1));
            call.zxid = Math.max(0, event.getZxid());
            call.end(Outcome.OK);
        }
    }
}
