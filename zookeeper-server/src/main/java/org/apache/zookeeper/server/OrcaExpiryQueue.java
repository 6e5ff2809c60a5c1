package org.apache.zookeeper.server;

import dev.orca.server.txn.Deadlines;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Set;
import org.apache.zookeeper.common.Time;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** The session tracker's queue, on {@link Deadlines}. ZooKeeper's own, left empty, still says when a tick has come. Internal to Orca. */
@NullMarked
final class OrcaExpiryQueue<E> extends ExpiryQueue<E> {
    private final Deadlines<E> deadlines = new Deadlines<>();
    private final int tickMillis;

    OrcaExpiryQueue(int tickMillis) {
        super(tickMillis);
        this.tickMillis = tickMillis;
    }

    /** The tracker ignores what this and the next return. */
    @Override
    public @Nullable Long update(E session, int timeoutMillis) {
        deadlines.set(session, ((Time.currentElapsedTime() + timeoutMillis) / tickMillis + 1) * tickMillis);
        return null;
    }

    @Override
    public @Nullable Long remove(E session) {
        deadlines.remove(session);
        return null;
    }

    @Override
    public Set<E> poll() {
        super.poll();
        return deadlines.takeDue(Time.currentElapsedTime());
    }

    @Override
    public Map<Long, Set<E>> getExpiryMap() {
        return deadlines.byDueTick();
    }

    /** In the form that the {@code dump} command has in ZooKeeper. */
    @Override
    public void dump(PrintWriter out) {
        Map<Long, Set<E>> byTick = getExpiryMap();
        out.println("Sets (" + byTick.size() + ")/("
                + byTick.values().stream().mapToInt(Set::size).sum() + "):");
        byTick.forEach((tick, sessions) -> {
            out.println(sessions.size() + " expire at " + Time.elapsedTimeToDate(tick) + ":");
            sessions.forEach(session -> out.println("\t" + session));
        });
    }
}
