package dev.orca.server.admin;

import dev.orca.server.exit.Fatal;
import dev.orca.server.replica.Replica;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.AuthenticationHelper;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one connection's operator requests off its loop, one at a time, and answers each from a worker. */
public final class Desk {
    private static final Logger LOG = LoggerFactory.getLogger(Desk.class);
    private static final int IDLE_SECONDS = 30;

    // Kept apart, so that no crowd of anonymous callers can shut the owner out.
    private static final Executor FOR_LOGINS = pool("orca-login", 2, new ArrayBlockingQueue<>(1000));
    private static final Executor FOR_SUPER_USERS = pool("orca-operator", 32, new SynchronousQueue<>());
    private static final Executor FOR_OTHERS = pool("orca-guest", 16, new SynchronousQueue<>());

    private final ServerCnxn connection;
    private final Caller caller;
    private final Operations operations;
    private final AuthenticationHelper port = new AuthenticationHelper();
    private final AtomicBoolean busy = new AtomicBoolean();

    /** @param replica null on a server that an application has built from ZooKeeper's own parts */
    public Desk(ZooKeeperServer server, ServerCnxn connection, @Nullable Replica replica) {

        this.connection = connection;
        this.caller = new Caller(connection);
        this.operations = new Operations(server, replica, caller);
    }

    private static Executor pool(String name, int threads, BlockingQueue<Runnable> queue) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads, threads, IDLE_SECONDS, TimeUnit.SECONDS, queue, new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    public void take(RequestHeader header, RequestRecord body) throws IOException {
        OperatorMessage request = body.readRecord(OperatorMessage::new);
        Optional<Verb> verb = request.verb();
        boolean login = verb.filter(Verb::authenticates).isPresent();
        if (!busy.compareAndSet(false, true)) {
            throw new IOException("an operator's request came before the last one was answered");
        }
        connection.incrOutstandingAndCheckThrottle(header);
        if (!login && !port.enforceAuthentication(connection, header.getXid())) {
            return;
        }
        int xid = header.getXid();
        try {
            (login ? FOR_LOGINS : caller.isSuperUser() ? FOR_SUPER_USERS : FOR_OTHERS)
                    .execute(Fatal.guarded(() -> reply(
                            xid,
                            verb.map(known -> run(known, request))
                                    .orElseGet(() -> OperatorMessage.refused(
                                            "this server's release does not know that request")))));
        } catch (RejectedExecutionException e) {
            reply(xid, OperatorMessage.refused("this server is busy with other operators' requests"));
        }
    }

    private OperatorMessage run(Verb verb, OperatorMessage request) {
        try {
            return OperatorMessage.done(operations.run(verb, request));
        } catch (IOException | RuntimeException e) {
            LOG.debug("{} was refused {}", caller, verb, e);
            return OperatorMessage.refused(reason(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return OperatorMessage.refused("the server is stopping");
        }
    }

    static String reason(Throwable failure) {
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }

    private void reply(int xid, OperatorMessage reply) {
        busy.set(false);
        try {
            connection.sendResponse(new ReplyHeader(xid, 0, 0), reply, "response");
        } catch (IOException e) {
            LOG.debug("{} has gone", caller, e);
        }
    }
}
