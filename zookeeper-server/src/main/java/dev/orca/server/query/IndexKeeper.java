package dev.orca.server.query;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orca.query.Indexes;
import dev.orca.server.engine.Threads;
import dev.orca.server.engine.Worker;
import dev.orca.server.tree.LiveTree;
import dev.orca.tree.DamagedTreeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves one server's indexes on to its newest tree, on a thread that exists only once an index is declared. */
public final class IndexKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(IndexKeeper.class);

    /** Shorter would copy more pages of the tree, and longer would leave more changes for each query to check. */
    private static final Duration ROUND = Duration.ofMillis(100);

    private static final Duration IDLE_ROUND = Duration.ofSeconds(1);
    private static final int CHILDREN_BETWEEN_RESTS = 2000;
    private static final long REST_NANOS = 1_000_000;

    private final LongSupplier server;
    private final long maxBytes;
    private final Supplier<LiveTree> tree;
    private final BooleanSupplier serving;
    private volatile Indexes indexes = Indexes.NONE;
    private volatile @Nullable Worker worker;
    private volatile boolean closed;

    // Owned by the worker.
    private @Nullable LiveTree followed;
    private long childrenSeen;

    /** @param serving false while the tree may be loading */
    public IndexKeeper(LongSupplier server, long maxBytes, Supplier<LiveTree> tree, BooleanSupplier serving) {
        this.server = server;
        this.maxBytes = maxBytes;
        this.tree = tree;
        this.serving = serving;
    }

    public Indexes indexes() {
        return indexes;
    }

    /** Call it now and then. It costs one look-up. */
    public synchronized void startIfDeclared() {
        try {
            if (worker == null && !closed && tree.get().find(Indexes.PATH) != null) {
                worker = Threads.repeat("orca-indexes", 0, this::round);
            }
        } catch (DamagedTreeException e) {
            LOG.debug("The tree will be loaded again", e);
        }
    }

    private long round() {
        LiveTree live = tree.get();
        if (!live.equals(followed)) {
            // They would keep the old tree alive, and share nothing with the new one.
            indexes = Indexes.NONE;
            followed = live;
        }
        try {
            if (serving.getAsBoolean()) {
                List<Indexes.Status> before = indexes.statuses();
                indexes = live.read(version -> indexes.declaredIn(version, server.getAsLong()));
                indexes = live.read(version -> indexes.builtFor(version, maxBytes, this::pace));
                indexes.statuses().stream()
                        .filter(status -> !before.contains(status))
                        .forEach(this::report);
            }
        } catch (CancellationException e) {
            return Worker.DONE;
        } catch (RuntimeException e) {
            LOG.warn("Building all indexes anew", e);
            indexes = Indexes.NONE;
        }
        return (indexes.areKept() ? ROUND : IDLE_ROUND).toNanos();
    }

    private void pace() {
        if (closed) {
            throw new CancellationException();
        }
        if (++childrenSeen % CHILDREN_BETWEEN_RESTS == 0) {
            LockSupport.parkNanos(REST_NANOS);
        }
    }

    private void report(Indexes.Status status) {
        LOG.info("Index {} is {}", status.name(), describe(status));
    }

    /** A state that needs an operator has a colon, and its cause. */
    private String describe(Indexes.Status status) {
        return switch (status.state()) {
            case READY -> "ready";
            case BUILDING -> "building";
            case ELSEWHERE -> "kept elsewhere";
            case OVER_LIMIT -> "too large: all indexes may take orca.indexMemoryMb=" + (maxBytes >> 20);
            case BAD -> "badly declared: " + status.problem();
        };
    }

    public void describe(Map<String, Object> vitals) {
        Indexes now = indexes;
        List<Indexes.Status> all = now.statuses();
        vitals.put("orca_indexes_ready", count(all, Indexes.State.READY));
        vitals.put("orca_indexes_failing", count(all, Indexes.State.OVER_LIMIT) + count(all, Indexes.State.BAD));
        vitals.put("orca_index_bytes", now.heapBytes());
        if (!all.isEmpty()) {
            ObjectNode states = JsonNodeFactory.instance.objectNode();
            all.forEach(status ->
                    states.put(status.name().substring(0, Math.min(status.name().length(), 255)), describe(status)));
            vitals.put("orca_index_states", states.toString());
        }
    }

    private static long count(List<Indexes.Status> all, Indexes.State state) {
        return all.stream().filter(status -> status.state() == state).count();
    }

    public synchronized void close() {
        closed = true;
        Optional.ofNullable(worker).ifPresent(Worker::abandon);
    }
}
