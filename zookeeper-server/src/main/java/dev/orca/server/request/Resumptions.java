package dev.orca.server.request;

import dev.orca.cad.ReadGate;
import dev.orca.cad.ReadGate.Wait;
import dev.orca.server.engine.Engine;
import dev.orca.server.engine.EpochEnds;
import dev.orca.server.storage.Zxids;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a session's move a barrier. The leader has changed the session's owner by the time that it is validated, so the
 * old connection can add nothing more. The client is answered once all that was proposed until then is durable and
 * applied here. Without that, a lock recipe looks for the node of a create that got no answer, misses it, makes a second
 * one, and waits for ever behind its own first.
 *
 * <p>Guarded by the engine.
 */
public final class Resumptions {
    private static final Logger LOG = LoggerFactory.getLogger(Resumptions.class);

    private record Waiting(long session, long presentedZxid, Wait until, Consumer<Boolean> answer) {}

    private final ZooKeeperServer server;
    private final Engine engine;
    private final ReadGate gate;

    /** Weak, since a connection can end before it is validated. */
    private final Map<ServerCnxn, Long> presentedZxids = new WeakHashMap<>();

    /** By session and in order of arrival. A client that tries again replaces its earlier attempt. */
    private final Map<Long, Waiting> waiting = new LinkedHashMap<>();

    public Resumptions(ZooKeeperServer server, Engine engine, ReadGate gate) {
        this.server = server;
        this.engine = engine;
        this.gate = gate;
    }

    /** Any thread may call this. */
    public void connecting(ServerCnxn connection, ConnectRequest request) {
        if (request.getSessionId() != 0) {
            engine.run(() -> presentedZxids.put(connection, request.getLastZxidSeen()));
        }
    }

    /** Passes the verdict on a session, new or resumed, to its client when that is safe. Any thread may call this. */
    public void validated(ServerCnxn connection, boolean valid, Consumer<Boolean> answer) {
        engine.run(() -> {
            Long presented = presentedZxids.remove(connection);
            if (presented == null || !valid) {
                answer.accept(valid);
                return;
            }
            long session = connection.getSessionId();
            waiting.remove(session);
            waiting.put(session, new Waiting(session, presented, gate.admitBarrier(), answer));
            engine.wake();
        });
    }

    /** Answers those whose barrier has passed. */
    public void answerReady() {
        while (!waiting.isEmpty()) {
            Waiting first = waiting.values().iterator().next();
            if (!gate.ready(first.until())) {
                return;
            }
            waiting.remove(first.session());
            answer(first);
        }
    }

    /** A session that went on after a lost write could leave its later writes without its earlier ones. */
    private void answer(Waiting resumed) {
        boolean lostAWrite = EpochEnds.read(server.getZKDatabase()).discards(resumed.presentedZxid());
        resumed.answer().accept(!lostAWrite);
        if (lostAWrite) {
            LOG.warn(
                    "Session 0x{} expires, because its write {} was lost",
                    Long.toHexString(resumed.session()),
                    Zxids.hex(resumed.presentedZxid()));
            server.closeSession(resumed.session());
        }
    }
}
