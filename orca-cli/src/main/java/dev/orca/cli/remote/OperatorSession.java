package dev.orca.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cli.status.Endpoint;
import dev.orca.server.admin.OperatorMessage;
import dev.orca.server.admin.Verb;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.apache.zookeeper.proto.RequestHeader;
import org.jspecify.annotations.Nullable;

/** A ZooKeeper session with one server, which also carries Orca's own requests. It is of no use after a disconnect. */
public final class OperatorSession implements AutoCloseable {
    private static final int SESSION_MILLIS = 30_000;
    private static final int CLOSE_MILLIS = 2000;
    private static final int SERVER_ID_SHIFT = 56;

    private final Endpoint endpoint;
    private final Handle handle;
    private String hint = "";

    /** The connection has ended, and the request may or may not have been carried out. */
    public static final class DisconnectedException extends IOException {
        private static final long serialVersionUID = 1;

        DisconnectedException(Endpoint endpoint) {
            super("lost the connection to " + endpoint);
        }
    }

    @SuppressWarnings("try") // ZooKeeper's close can be interrupted.
    private static final class Handle extends ZooKeeperAdmin {
        Handle(Endpoint endpoint, Watcher watcher) throws IOException {
            super(endpoint.toString(), SESSION_MILLIS, watcher);
        }

        Code submit(OperatorMessage request, OperatorMessage reply) throws InterruptedException {
            return Code.get(cnxn.submitRequest(new RequestHeader(0, OperatorMessage.OP_CODE), request, reply, null)
                    .getErr());
        }
    }

    OperatorSession(Endpoint endpoint, List<Credential> credentials, Duration timeout)
            throws IOException, InterruptedException {
        CountDownLatch connected = new CountDownLatch(1);
        this.endpoint = endpoint;
        this.handle = new Handle(endpoint, event -> {
            if (event.getState() == KeeperState.SyncConnected) {
                connected.countDown();
            }
        });
        if (!connected.await(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
            close();
            throw new IOException(endpoint + " gave no session in " + timeout.toSeconds() + " s");
        }
        credentials.forEach(one -> handle.addAuthInfo(one.scheme(), one.secret().getBytes(UTF_8)));
    }

    public void call(Verb verb, Object argument) throws IOException, InterruptedException {
        call(verb, argument, byte[].class);
    }

    public <T> T ask(Verb verb, Class<T> result) throws IOException, InterruptedException {
        return call(verb, new byte[0], result);
    }

    public <T> T call(Verb verb, Object argument, Class<T> result) throws IOException, InterruptedException {
        OperatorMessage reply = new OperatorMessage();
        Code code = handle.submit(OperatorMessage.request(verb, argument), reply);
        if (code != Code.OK) {
            throw failure(code);
        }
        Optional<String> refusal = reply.refusal();
        if (refusal.isPresent()) {
            throw new IOException(
                    endpoint + ": " + refusal.get() + (refusal.get().startsWith("not allowed") ? hint : ""));
        }
        return reply.body(result);
    }

    /** Returns once this server has all that the ensemble had committed. */
    public void sync() throws IOException {
        CompletableFuture<Code> result = new CompletableFuture<>();
        handle.sync("/", (code, path, context) -> result.complete(Code.get(code)), null);
        if (result.join() != Code.OK) {
            throw failure(result.join());
        }
    }

    Members members() throws IOException, InterruptedException {
        sync();
        try {
            byte[] config = handle.getConfig(false, null);
            return Members.parse(config == null ? "" : new String(config, UTF_8));
        } catch (KeeperException e) {
            throw failure(e.code());
        }
    }

    /** @param version of the members that the change was checked against */
    public void reconfigure(@Nullable String joining, @Nullable String leaving, long version)
            throws IOException, InterruptedException {
        try {
            handle.reconfigure(joining, leaving, null, version, null);
        } catch (KeeperException e) {
            throw failure(e.code());
        }
    }

    private IOException failure(Code code) {
        return switch (code) {
            case CONNECTIONLOSS, SESSIONEXPIRED -> new DisconnectedException(endpoint);
            case UNIMPLEMENTED ->
                new IOException(endpoint + " runs ZooKeeper, or a release of Orca without this command");
            case AUTHFAILED -> new IOException(endpoint + " does not accept the credentials");
            case SESSIONCLOSEDREQUIRESASLAUTH -> new IOException(endpoint + " takes only authenticated clients" + hint);
            case NOAUTH -> new IOException(endpoint + ": not allowed by an ACL" + hint);
            case BADVERSION, RECONFIGINPROGRESS ->
                new IOException("someone else is changing the members; look, and try again");
            case NEWCONFIGNOQUORUM -> new IOException("refused by the leader: too few of the new voters follow it");
            case BADARGUMENTS ->
                new IOException(
                        "refused by the leader, whose log says why; with standaloneEnabled=true two voters must stay");
            default ->
                new IOException(endpoint + ": " + KeeperException.create(code).getMessage());
        };
    }

    /** Why the caller's access to a data folder has not counted, for when that matters. */
    void explainRefusalsBy(String reason) {
        hint = ". The data folder did not count: " + reason;
    }

    public ZooKeeper client() {
        return handle;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    /** ZooKeeper's servers tell theirs this way too. */
    long serverId() {
        return handle.getSessionId() >>> SERVER_ID_SHIFT;
    }

    /** Does not wait for a server that has gone. */
    @Override
    public void close() {
        Thread closing = new Thread(
                () -> {
                    try {
                        handle.close();
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                "orca-close");
        closing.setDaemon(true);
        closing.start();
        try {
            closing.join(CLOSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
