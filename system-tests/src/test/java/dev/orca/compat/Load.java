package dev.orca.compat;

import static dev.orca.compat.Nodes.acrossReconnects;
import static dev.orca.compat.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** Sessions that each hold an ephemeral and keep creating nodes, through whatever happens to the servers. */
final class Load implements AutoCloseable {
    /** Leaves processor time for servers to start. */
    private static final Duration PACE = Duration.ofMillis(10);

    private record Writer(ZooKeeper session, String ephemeral, AtomicInteger written, Future<?> end) {}

    private final List<Writer> writers = new ArrayList<>();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;

    Load(List<ZooKeeper> sessions) throws Exception {
        Nodes.create(sessions.get(0), "/load");
        for (ZooKeeper session : sessions) {
            String name = "writer" + writers.size();
            String ephemeral = Nodes.create(session, "/" + name, CreateMode.EPHEMERAL);
            AtomicInteger written = new AtomicInteger();
            FutureTask<Void> task = new FutureTask<>(() -> write(session, name, written));
            writers.add(new Writer(session, ephemeral, written, task));
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            thread.start();
        }
    }

    private Void write(ZooKeeper session, String name, AtomicInteger written) throws Exception {
        while (!stopped) {
            String child = name + "-" + written.get();
            AtomicInteger attempts = new AtomicInteger();
            try {
                acrossReconnects(() -> {
                    attempts.incrementAndGet();
                    return Nodes.create(session, "/load/" + child);
                });
            } catch (KeeperException.NodeExistsException e) {
                assertThat(attempts).as("attempts to create " + child).hasValueGreaterThan(1);
            }
            acknowledged.add(child);
            written.incrementAndGet();
            LockSupport.parkNanos(PACE.toNanos());
        }
        return null;
    }

    /** Waits until every writer has had more writes acknowledged. */
    void awaitProgress() throws Exception {
        for (Writer writer : writers) {
            int goal = writer.written().get() + 3;
            eventually()
                    .until(() -> writer.written().get() >= goal || writer.end().isDone());
            if (writer.end().isDone()) {
                writer.end().get();
            }
        }
    }

    /** Stops, and checks that the reader's server has each acknowledged write and each session's ephemeral. */
    void assertAllKept(ZooKeeper reader) throws Exception {
        stopped = true;
        for (Writer writer : writers) {
            writer.end().get(Rig.LIMIT.toSeconds(), TimeUnit.SECONDS);
        }
        reader.sync("/");
        assertThat(Set.copyOf(reader.getChildren("/load", false))).isEqualTo(acknowledged);
        for (Writer writer : writers) {
            assertThat(reader.exists(writer.ephemeral(), false).getEphemeralOwner())
                    .isEqualTo(writer.session().getSessionId());
        }
    }

    @Override
    public void close() {
        stopped = true;
    }
}
