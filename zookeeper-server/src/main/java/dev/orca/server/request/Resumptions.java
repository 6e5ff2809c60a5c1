package dev.orca.server.request;

import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadGate.Wait;
import dev.orca.core.Zxids;
import dev.orca.server.engine.Clock;
import dev.orca.server.engine.Engine;
import dev.orca.server.engine.EpochEnds;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.server.OrcaSessions;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a session's move a barrier. The leader has changed the session's owner by the time that it is validated, so the
 * old connection can add nothing more. The client is answered once what that connection got proposed is applied here.
 * Without that, a lock recipe looks for the node of a create that got no answer, misses it, makes a second one, and
 * waits for ever behind its own first.
 *
 * <p>An Orca leader says which zxid that takes, so a session with nothing in flight waits for nobody else's writes.
 * Under any other, a resumed session waits as a {@code sync} does.
 *
 * <p>Guarded by the engine.
 */
public final class Resumptions {
    private static final Logger LOG = LoggerFactory.getLogger(Resumptions.class);
    private static final long RENEW_NANOS = Duration.ofMillis(250).toNanos();

    /**
     * What the leader says of a session beside its verdict.
     *
     * @param askedAt the {@link #stamp} of the question. An answer says nothing to a connection that arrived later.
     * @param lastZxid no write of the session is proposed above this
     */
    public record Settlement(long askedAt, long lastZxid) {}

    private record Arrival(long stamp, long presentedZxid) {}

    /** @param durable must be durable first, so that no reply's header falls behind the client's own last write */
    private record Waiting(
            ServerCnxn connection, long presentedZxid, Wait until, long durable, Consumer<Boolean> answer) {}

    private final ZooKeeperServer server;
    private final Engine engine;
    private final ReadGate gate;

    /** Weak, since a connection can end before it is validated. */
    private final Map<ServerCnxn, Arrival> arrivals = new WeakHashMap<>();

    /** By session: a client that tries again replaces its earlier attempt. */
    private final Map<Long, Waiting> waiting = new HashMap<>();

    /** Negative, since it travels where ZooKeeper takes a positive number for a zxid. */
    private long stamp = Long.MIN_VALUE;

    private @Nullable Settlement settlement;
    private long renewAt;

    public Resumptions(ZooKeeperServer server, Engine engine, ReadGate gate) {
        this.server = server;
        this.engine = engine;
        this.gate = gate;
    }

    /** Any thread may call this. */
    public void connecting(ServerCnxn connection, ConnectRequest request) {
        if (request.getSessionId() != 0) {
            engine.run(() -> arrivals.put(connection, new Arrival(++stamp, request.getLastZxidSeen())));
        }
    }

    /** Rises with each connection that asks to resume. */
    public long stamp() {
        return stamp;
    }

    /** Runs the step, which brings the verdict that this came with to {@link #validated}. */
    public void settled(Settlement said, Engine.Step verdict) throws IOException {
        settlement = said;
        try {
            verdict.run();
        } finally {
            settlement = null;
        }
    }

    /** Passes the verdict on a session, new or resumed, to its client when that is safe. Any thread may call this. */
    public void validated(ServerCnxn connection, boolean valid, Consumer<Boolean> answer) {
        engine.run(() -> {
            Arrival arrival = arrivals.remove(connection);
            if (arrival == null || !valid) {
                answer.accept(valid);
                return;
            }
            if (connection.isStale()) {
                // It must not take the place of the attempt that closed it.
                return;
            }
            long presented = arrival.presentedZxid();
            Waiting next = settlement != null && settlement.askedAt() >= arrival.stamp()
                    ? new Waiting(connection, presented, new Wait(0, settlement.lastZxid()), presented, answer)
                    : new Waiting(connection, presented, gate.admitBarrier(), 0, answer);
            gate.demand(next.durable());
            waiting.put(connection.getSessionId(), next);
            engine.wake();
        });
    }

    /** Answers those whose wait is over, and keeps the sessions of the others alive. */
    public void answerReady() {
        if (waiting.isEmpty()) {
            return;
        }
        boolean renew = Clock.now() >= renewAt;
        if (renew) {
            renewAt = Clock.now() + RENEW_NANOS;
        }
        for (Waiting next : List.copyOf(waiting.values())) {
            ServerCnxn connection = next.connection();
            if (connection.isStale()) {
                waiting.remove(connection.getSessionId());
            } else if (gate.ready(next.until()) && gate.durable() >= next.durable()) {
                waiting.remove(connection.getSessionId());
                answer(next);
            } else if (renew) {
                OrcaSessions.renew(server, connection);
            }
        }
    }

    /** A session that went on after a lost write could leave its later writes without its earlier ones. */
    private void answer(Waiting resumed) {
        long session = resumed.connection().getSessionId();
        boolean lostAWrite = EpochEnds.read(server.getZKDatabase()).discards(resumed.presentedZxid());
        resumed.answer().accept(!lostAWrite);
        if (lostAWrite) {
            LOG.warn(
                    "Session 0x{} expires, because its write {} was lost",
                    Long.toHexString(session),
                    Zxids.hex(resumed.presentedZxid()));
            server.closeSession(session);
        }
    }
}
