package dev.orca.faults.workload;

import dev.orca.faults.history.Keys;
import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.framework.recipes.queue.SimpleDistributedQueue;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;

/** Curator's lock, latch and queue, each used for one round and recorded. Safe for any thread. */
final class Recipes {
    static final String MUTEX = Keys.RECIPE + "mutex";
    static final String LATCH = Keys.RECIPE + "latch";
    static final String QUEUE = Keys.RECIPE + "queue";
    static final List<String> SHARED = List.of(MUTEX, LATCH, QUEUE);

    private static final int ATTEMPT_MILLIS = 1000;
    private static final int EMPTY_QUEUE_MILLIS = 100;
    private static final int SEQUENCE_DIGITS = 10;

    private final Scene scene;
    private final CuratorLink link;
    private final SimpleDistributedQueue queue;
    private volatile long awaitingOwnLockSinceMicros = Long.MAX_VALUE;

    Recipes(Scene scene, CuratorLink link) {
        this.scene = scene;
        this.link = link;
        queue = new SimpleDistributedQueue(link.curator, scene.path(QUEUE));
    }

    /** Any key but the three shared ones is a lock that only this client takes. */
    void use(String key) throws Exception {
        switch (key) {
            case LATCH -> lead();
            case QUEUE -> offerAndDrain();
            default -> lock(key);
        }
    }

    /** Far in the future unless it is taking such a lock now. */
    long awaitingOwnLockSinceMicros() {
        return awaitingOwnLockSinceMicros;
    }

    private void lock(String key) throws Exception {
        boolean shared = key.equals(MUTEX);
        Mutex mutex = new Mutex(link.curator, scene.path(key));
        Call call = new Call(scene, link, Kind.LOCK, key);
        awaitingOwnLockSinceMicros = shared ? Long.MAX_VALUE : scene.recorder.nowMicros();
        boolean acquired = mutex.acquire(ATTEMPT_MILLIS, TimeUnit.MILLISECONDS);
        awaitingOwnLockSinceMicros = Long.MAX_VALUE;
        if (!acquired) {
            call.end(Outcome.FAILED);
            return;
        }
        call.value = token(mutex.node());
        call.end(Outcome.OK);
        if (shared) {
            guardedWrite(key, mutex.node());
        }
        mutex.release();
    }

    private void lead() throws Exception {
        try (LeaderLatch latch = new LeaderLatch(link.curator, scene.path(LATCH))) {
            latch.start();
            while (!link.ended()) {
                Call call = new Call(scene, link, Kind.LOCK, LATCH);
                String node = latch.await(ATTEMPT_MILLIS, TimeUnit.MILLISECONDS) ? latch.getLastPathIsLeader() : null;
                if (node != null) {
                    call.value = token(node);
                    call.end(Outcome.OK);
                    guardedWrite(LATCH, node);
                    return;
                }
                call.end(Outcome.FAILED);
            }
        }
    }

    private void offerAndDrain() throws Exception {
        offer();
        boolean more = true;
        while (more) {
            more = take();
        }
    }

    private void offer() throws Exception {
        Call call = new Call(scene, link, Kind.OFFER, QUEUE);
        call.value = scene.values.incrementAndGet();
        int dials = link.dials();
        boolean once = false;
        try {
            once = queue.offer(Session.encode(call.value)) && link.dials() == dials;
        } finally {
            call.end(once ? Outcome.OK : Outcome.UNKNOWN);
        }
    }

    /** Each delete whose answer is lost takes an item with it. */
    private boolean take() throws Exception {
        Call call = new Call(scene, link, Kind.TAKE, QUEUE);
        int dials = link.dials();
        int interruptions = 1;
        try {
            byte[] item = queue.poll(EMPTY_QUEUE_MILLIS, TimeUnit.MILLISECONDS);
            interruptions = 0;
            if (item != null) {
                call.value = Session.decode(item);
                call.end(Outcome.OK);
            }
            return item != null;
        } finally {
            for (int left = link.dials() - dials + interruptions; left > 0; left--) {
                new Call(scene, link, Kind.TAKE, QUEUE).end(Outcome.UNKNOWN);
            }
        }
    }

    /** Succeeds only while the holder's node exists. */
    private void guardedWrite(String key, String node) throws InterruptedException {
        Call call = new Call(scene, link, Kind.GUARDED_WRITE, key);
        call.value = token(node);
        try {
            List<OpResult> results = link.zooKeeper()
                    .multi(List.of(Op.check(node, -1), Op.setData(scene.path(key), Session.encode(call.value), -1)));
            call.zxid = ((OpResult.SetDataResult) results.get(1)).getStat().getMzxid();
            call.end(Outcome.OK);
        } catch (KeeperException e) {
            call.end(e.code().intValue());
        }
    }

    private static long token(String node) {
        return Long.parseLong(node.substring(node.length() - SEQUENCE_DIGITS));
    }

    /** Curator tells the holder's node only to a subclass. */
    private static final class Mutex extends InterProcessMutex {
        Mutex(CuratorFramework curator, String path) {
            super(curator, path);
        }

        String node() {
            return getLockPath();
        }
    }
}
