package dev.orca.faults.workload;

import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SetDataResponse;

/**
 * Sends a write to its own register, and takes its session to another server before the answer. There it reads, and
 * sends a second write. One of the two names a version that never exists, so each reply tells whose it is. If the xids
 * restart, both have the same one.
 */
final class Mover implements Actor {
    private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration REPLY_LIMIT = Duration.ofMillis(1500);
    private static final int PAUSE_MILLIS = 200;
    private static final int MAX_HEAD_START_NANOS = 1_000_000;
    private static final int IMPOSSIBLE_VERSION = 1 << 30;

    private final Scene scene;
    private final String key;
    private final boolean restartsXids;
    private final Queue<Call> inFlight = new ArrayDeque<>();

    Mover(Scene scene, String key, boolean restartsXids) {
        this.scene = scene;
        this.key = key;
        this.restartsXids = restartsXids;
    }

    @Override
    public void play(Pace pace) throws InterruptedException {
        while (pace.rest(PAUSE_MILLIS)) {
            try (RawSession session = new RawSession(scene, SESSION_TIMEOUT, REPLY_LIMIT)) {
                boolean alive = round(session);
                while (alive && pace.rest(PAUSE_MILLIS)) {
                    alive = round(session);
                }
            }
        }
    }

    /** Returns false once the session has expired. */
    private boolean round(RawSession session) {
        try {
            return moveOn(session) && moveWithWriteInFlight(session);
        } catch (IOException lostTheServer) {
            giveUp();
            return true;
        }
    }

    private boolean moveWithWriteInFlight(RawSession session) throws IOException {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        boolean firstIsDoomed = random.nextInt(3) == 0;
        sendRead(session);
        receiveRead(session);
        sendWrite(session, firstIsDoomed);
        LockSupport.parkNanos(random.nextInt(MAX_HEAD_START_NANOS));
        giveUp();
        Socket old = session.detach();
        try (old) {
            // Otherwise the old server does not know that the client has left.
            if (random.nextBoolean()) {
                old.shutdownOutput();
            }
            if (!moveOn(session)) {
                return false;
            }
            sendRead(session);
            sendWrite(session, !firstIsDoomed);
            receiveRead(session);
            receiveWrite(session);
            sendRead(session);
            receiveRead(session);
            return true;
        }
    }

    private boolean moveOn(RawSession session) throws IOException {
        if (restartsXids) {
            session.restartXids();
        }
        return session.connect(scene.servers.anyServing(session.server()));
    }

    private void sendRead(RawSession session) throws IOException {
        inFlight.add(new Call(scene, session, Kind.READ, key));
        session.send(OpCode.getData, new GetDataRequest(scene.path(key), false));
    }

    private void sendWrite(RawSession session, boolean doomed) throws IOException {
        Call call = new Call(scene, session, doomed ? Kind.CAS : Kind.WRITE, key);
        call.value = scene.values.incrementAndGet();
        call.expected = doomed ? IMPOSSIBLE_VERSION : 0;
        inFlight.add(call);
        session.send(
                OpCode.setData,
                new SetDataRequest(scene.path(key), Session.encode(call.value), doomed ? IMPOSSIBLE_VERSION : -1));
    }

    private void receiveRead(RawSession session) throws IOException {
        RawSession.Reply reply = session.receive();
        if (reply.ok()) {
            GetDataResponse response = reply.into(new GetDataResponse());
            inFlight.element().value = Session.decode(response.getData());
            note(response.getStat());
        }
        inFlight.remove().end(reply.code());
    }

    private void receiveWrite(RawSession session) throws IOException {
        RawSession.Reply reply = session.receive();
        if (reply.ok()) {
            note(reply.into(new SetDataResponse()).getStat());
        }
        inFlight.remove().end(reply.code());
    }

    private void note(Stat stat) {
        inFlight.element().version = stat.getVersion();
        inFlight.element().zxid = stat.getMzxid();
    }

    private void giveUp() {
        inFlight.forEach(call -> call.end(Outcome.UNKNOWN));
        inFlight.clear();
    }
}
