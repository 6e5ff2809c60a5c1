package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import java.util.List;
import java.util.function.Supplier;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;

/** A session whose requests return at once, so that a test can tell a reply that is held from one that is wrong. */
record Client(ZooKeeper zk) {
    Reply create(String path, String data) {
        return create(path, data, CreateMode.PERSISTENT);
    }

    /** Answers with the path that was made. */
    Reply create(String path, String data, CreateMode mode) {
        Reply reply = new Reply("create " + path);
        zk.create(path, bytes(data), OPEN_ACL_UNSAFE, mode, (code, p, c, name) -> reply.set(code, () -> name), null);
        return reply;
    }

    Reply set(String path, String data) {
        return set(path, data, -1);
    }

    Reply set(String path, String data, int version) {
        Reply reply = new Reply("set " + path);
        zk.setData(path, bytes(data), version, (code, p, c, stat) -> reply.set(code), null);
        return reply;
    }

    Reply delete(String path) {
        Reply reply = new Reply("delete " + path);
        zk.delete(path, -1, (code, p, c) -> reply.set(code), null);
        return reply;
    }

    Reply setAcl(String path, List<ACL> acl) {
        Reply reply = new Reply("setACL " + path);
        zk.setACL(path, acl, -1, (code, p, c, stat) -> reply.set(code), null);
        return reply;
    }

    Reply multi(Op... operations) {
        Reply reply = new Reply("multi " + operations[0].getPath());
        zk.multi(List.of(operations), (code, p, c, results) -> reply.set(code), null);
        return reply;
    }

    Reply sync() {
        Reply reply = new Reply("sync");
        zk.sync("/", (code, p, c) -> reply.set(code), null);
        return reply;
    }

    Reply get(String path) {
        return get(path, null);
    }

    Reply get(String path, Watcher watcher) {
        Reply reply = new Reply("get " + path);
        zk.getData(path, watcher, (code, p, c, data, stat) -> reply.set(code, () -> new String(data, UTF_8)), null);
        return reply;
    }

    /** Answers with the type of the first event on the path. */
    Reply watch(String path) {
        Reply event = new Reply("watch " + path);
        get(path, change -> {
                    if (change.getType() != Watcher.Event.EventType.None) {
                        event.set(Code.OK.intValue(), change::getType);
                    }
                })
                .ok();
        return event;
    }

    Reply exists(String path) {
        Reply reply = new Reply("exists " + path);
        zk.exists(path, false, (code, p, c, stat) -> reply.set(code), null);
        return reply;
    }

    /** Answers with the sorted names, joined by commas. */
    Reply children(String path) {
        Reply reply = new Reply("children " + path);
        zk.getChildren(
                path,
                false,
                (code, p, c, names) -> reply.set(
                        code, () -> String.join(",", names.stream().sorted().toList())),
                null);
        return reply;
    }

    Reply descendants(String path) {
        Reply reply = new Reply("descendants " + path);
        zk.getAllChildrenNumber(path, (code, p, c, count) -> reply.set(code, () -> count), null);
        return reply;
    }

    /** Answers with the permission bits of the first entry. */
    Reply permissions(String path) {
        Reply reply = new Reply("getACL " + path);
        zk.getACL(
                path,
                null,
                (code, p, c, acl, stat) -> reply.set(code, () -> acl.get(0).getPerms()),
                null);
        return reply;
    }

    /** Repeats a request that is safe to repeat until it gets an answer other than a lost connection. */
    static String answerTo(Supplier<Reply> request) {
        return eventually().until(() -> request.get().await(), answer -> !answer.equals(Reply.CONNECTION_LOSS));
    }

    /** Returns false if the session has expired. */
    boolean awaitConnectedOrExpired() {
        // The client can report a connection that has just died, so only a round trip tells.
        return !answerTo(() -> exists("/zookeeper")).equals(Code.SESSIONEXPIRED.name());
    }

    /** Closes it in the background, since that takes a second if its server is down. */
    void abandon() {
        Thread closer = new Thread(() -> {
            try {
                zk.close();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        closer.setDaemon(true);
        closer.start();
    }

    private static byte[] bytes(String data) {
        return data.getBytes(UTF_8);
    }
}
