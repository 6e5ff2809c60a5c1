package dev.orca.faults.workload;

import dev.orca.faults.history.Operation;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.util.Comparator;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.jspecify.annotations.Nullable;

/**
 * Takes a lock by ZooKeeper's queue recipe, writes under it and lets go, one move a round. It goes on believing in its
 * lock across reconnects, as applications do. Its fencing token is its place in the queue. Owned by one client thread.
 */
final class Contender implements Client {
    private static final int WRITES_PER_HOLD = 2;

    private final Session session;
    private final String lock;
    private final String prefix;
    private @Nullable String held;
    private int writes;

    Contender(Session session, String lock) {
        this.session = session;
        this.lock = lock;
        this.prefix = "s" + session.link.session + "-";
    }

    @Override
    public void round() throws InterruptedException {
        String node = held;
        if (node == null) {
            acquire();
        } else if (writes < WRITES_PER_HOLD) {
            writes += session.guardedWrite(lock, token(node)).join().ok() ? 1 : 0;
        } else if (release(node).outcome() != Outcome.UNKNOWN) {
            held = null;
        }
    }

    private void acquire() throws InterruptedException {
        String path = session.scene.path(lock);
        Call call = session.begin(Kind.LOCK, lock);
        try {
            List<String> queue = session.link.zooKeeper.getChildren(path, false).stream()
                    .sorted(Comparator.comparingLong(Contender::token))
                    .toList();
            if (queue.stream().noneMatch(node -> node.startsWith(prefix))) {
                session.link.zooKeeper.create(
                        path + "/" + prefix, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL_SEQUENTIAL);
            } else if (queue.get(0).startsWith(prefix)) {
                held = queue.get(0);
                writes = 0;
                call.value = token(queue.get(0));
                call.end(Outcome.OK);
            }
        } catch (KeeperException e) {
            // If the create went through, a later round finds the node by its prefix.
            call.end(e.code().intValue());
        }
    }

    private Operation release(String node) {
        Call call = session.begin(Kind.UNLOCK, lock);
        call.value = token(node);
        session.link.zooKeeper.delete(
                session.scene.path(lock) + "/" + node, -1, (code, path, context) -> call.end(code), null);
        return call.result.join();
    }

    private static long token(String node) {
        return Long.parseLong(node.substring(node.indexOf('-') + 1));
    }
}
