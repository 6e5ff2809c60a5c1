package dev.orca.faults.workload;

import dev.orca.faults.history.Operation.Kind;
import dev.orca.faults.history.Operation.Outcome;
import java.io.IOException;
import java.time.Duration;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.SyncRequest;

/**
 * Clients that ask one server for more than its socket holds, and then read slowly or not at all. A witness, an ordinary
 * session on the same server, tells whether the server and this machine were well. If not, the trial shows nothing.
 */
public final class Readers {
    private static final Duration SLOW_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration HUNG_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration WITNESS_TIMEOUT = Duration.ofSeconds(6);
    private static final Duration REPLY_LIMIT = Duration.ofSeconds(3);
    private static final int VALUE_BYTES = 256 * 1024;
    /** Three times what Linux buffers for a socket by default. */
    private static final int REQUESTS = 48;

    private static final int BEAT_MILLIS = 100;
    private static final int BYTES_PER_BEAT = 25_000;

    private interface Trial {
        Outcome run(RawSession reader, RawSession witness, Call call) throws IOException, InterruptedException;
    }

    private final Scene scene;

    public Readers(Scene scene) {
        this.scene = scene;
    }

    /** Reads at 250 KB/s for longer than its session's timeout, and pings on time. */
    public void readSlowly(int server) throws InterruptedException {
        run(Kind.SLOW_READ, server, SLOW_TIMEOUT, this::readSlowly);
    }

    /** Falls silent, and waits for the server to end its session and close its socket. */
    public void hang(int server) throws InterruptedException {
        run(Kind.HUNG_READ, server, HUNG_TIMEOUT, this::hang);
    }

    private void run(Kind kind, int server, Duration timeout, Trial trial) throws InterruptedException {
        try (RawSession witness = new RawSession(scene, WITNESS_TIMEOUT, REPLY_LIMIT);
                RawSession reader = new RawSession(scene, timeout, REPLY_LIMIT)) {
            Call call = new Call(scene, reader, kind, "");
            try {
                witness.connect(server);
                create(witness, new byte[VALUE_BYTES]);
                reader.connect(server);
                create(reader, new byte[0]);
                for (int sent = 0; sent < REQUESTS; sent++) {
                    reader.send(OpCode.getData, new GetDataRequest(nodeOf(witness), false));
                }
                call.end(trial.run(reader, witness, call));
            } catch (IOException e) {
                call.detail = String.valueOf(e.getMessage());
                call.end(Outcome.UNKNOWN);
            }
        }
    }

    private Outcome readSlowly(RawSession reader, RawSession witness, Call call)
            throws IOException, InterruptedException {
        long timeoutNanos = reader.timeout().toNanos();
        long startNanos = System.nanoTime();
        boolean connected = true;
        boolean alive = true;
        while (connected) {
            long beatNanos = System.nanoTime();
            Thread.sleep(BEAT_MILLIS);
            connected = beatNanos - startNanos < timeoutNanos * 3 / 2 && pingAndRead(reader);
            if (!connected) {
                // A server may drop a slow connection, as long as the session can be resumed.
                alive = reader.connect(reader.server());
            }
            confirm(witness);
            if (System.nanoTime() - beatNanos > timeoutNanos / 3) {
                throw new IOException("the server or this machine stalled");
            }
        }
        call.detail = alive ? "" : "a client that read slowly and pinged on time lost its session";
        return alive ? Outcome.OK : Outcome.FAILED;
    }

    private Outcome hang(RawSession reader, RawSession witness, Call call) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        boolean expired = false;
        while (System.nanoTime() - startNanos
                < reader.timeout().plus(scene.patience).toNanos()) {
            Thread.sleep(BEAT_MILLIS);
            confirm(witness);
            expired = expired
                    || !witness.ask(OpCode.exists, new ExistsRequest(nodeOf(reader), false))
                            .ok();
            // Only a write shows that the other end is closed, without reading what it sent.
            if (expired && !ping(reader)) {
                return Outcome.OK;
            }
        }
        call.detail = "a client that stopped reading kept its " + (expired ? "socket after it expired" : "session");
        return Outcome.FAILED;
    }

    private static boolean pingAndRead(RawSession reader) {
        try {
            reader.discard(BYTES_PER_BEAT);
            return ping(reader);
        } catch (IOException closed) {
            return false;
        }
    }

    private static boolean ping(RawSession reader) {
        try {
            reader.ping();
            return true;
        } catch (IOException closed) {
            return false;
        }
    }

    /** A sync goes by way of the leader, which is where sessions expire. */
    private static void confirm(RawSession witness) throws IOException {
        require(witness.ask(OpCode.sync, new SyncRequest("/")));
    }

    private void create(RawSession owner, byte[] data) throws IOException {
        int flags = CreateMode.EPHEMERAL.toFlag();
        require(owner.ask(OpCode.create, new CreateRequest(nodeOf(owner), data, ZooDefs.Ids.OPEN_ACL_UNSAFE, flags)));
    }

    /** Beside the sequence's root, so that it is not read back. */
    private String nodeOf(RawSession owner) {
        return scene.root + "-reader-" + owner.session();
    }

    private static void require(RawSession.Reply reply) throws IOException {
        if (!reply.ok()) {
            throw new IOException(String.valueOf(Code.get(reply.code())));
        }
    }
}
