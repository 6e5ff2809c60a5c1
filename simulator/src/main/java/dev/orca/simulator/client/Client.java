package dev.orca.simulator.client;

import dev.orca.core.Zxids;
import dev.orca.simulator.check.Answer;
import dev.orca.simulator.check.Model;
import dev.orca.simulator.check.Operation;
import dev.orca.simulator.check.Page;
import dev.orca.simulator.check.Search;
import dev.orca.simulator.check.SessionAudit;
import dev.orca.simulator.machine.Endpoint;
import dev.orca.simulator.machine.Network;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.server.Ensemble;
import dev.orca.simulator.server.RunningServer;
import dev.orca.simulator.story.Action;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Invariant;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Mark;
import dev.orca.simulator.story.Step;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ClientCnxn;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ConnectResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.WatcherEvent;
import org.jspecify.annotations.Nullable;

/** An application with one session at a time. When that expires it opens another. */
public final class Client {
    private static final int PING_XID = -2;
    private static final int SET_WATCHES_XID = -8;

    /** What goes with a session. */
    private final class Session {
        final SessionAudit audit = new SessionAudit(scene, ensemble.history(), ensemble.oracle(), name, address);
        final Watches watches = new Watches(scene.story().has(Action.SET_ACL));
        final LockRecipe lock = new LockRecipe(Client.this, requests, name + ++sessions + "-");
        long id;
        byte[] password = new byte[16];
        long lastZxid;
    }

    private final Crowd crowd;
    private final Ensemble ensemble;
    private final Scene scene;
    private final String name;
    private final String address;
    private final Dice dice;
    private final Requests requests;
    private final int timeoutMillis;
    /** As clients in some languages do. */
    private final boolean reusesXids;

    private final ArrayDeque<Operation> queued = new ArrayDeque<>();

    /** For each piece, while it reads slowly. It never seems silent to itself. */
    private final long slowReadNanos;

    private int sessions;
    private Session session;
    private @Nullable Line line;
    private boolean connected;
    private boolean gaveUpAHandshake;
    private int lastServer;
    private int xid;
    private long heardAt;
    private long sentAt;
    private long awayUntil;
    private long slowUntil;
    private long retryNanos;

    Client(Crowd crowd, Ensemble ensemble, String name, int number) {
        this.crowd = crowd;
        this.ensemble = ensemble;
        this.scene = ensemble.scene();
        this.name = name;
        this.address = "127.0.1." + number;
        this.dice = scene.dice("client " + name);
        this.requests = new Requests(address, dice);
        this.timeoutMillis = scene.setup().number(Knob.SESSION_MS);
        this.reusesXids = dice.percent(50);
        this.slowReadNanos = (dice.percent(50) ? 40 : timeoutMillis * 2L / 5) * Dice.MS;
        this.session = new Session();
        int first = 1 + (number - 1) % ensemble.machines().size();
        scene.at(dice.nanosBetweenMs(10, 30), () -> connect(first, true));
    }

    /** @param insists on that server until it first serves, so that the clients start out on different ones */
    private void connect(int server, boolean insists) {
        if (scene.now() < awayUntil) {
            retry();
            return;
        }
        lastServer = server;
        RunningServer process = ensemble.machine(server).process().orElse(null);
        if (insists && scene.now() < 200 * Dice.MS && (process == null || !process.serves())) {
            scene.at(scene.now() + 10 * Dice.MS, () -> connect(server, true));
            return;
        }
        Line next = new Line(this, new Endpoint(ensemble.network(), Network.CLIENTS, null), server);
        if (process == null || (process.isRunning() && !process.serves()) || !process.accept(next.socket(), next)) {
            retry();
            return;
        }
        line = next;
        heardAt = scene.now();
        next.send(new ConnectRequest(0, session.lastZxid, timeoutMillis, session.id, session.password, false));
        keepAlive(next);
    }

    private void retry() {
        retryNanos = Math.min(100 * Dice.MS, retryNanos + retryNanos / 2 + 2 * Dice.MS);
        scene.at(
                Math.max(awayUntil, scene.now() + dice.nanos(0, retryNanos)),
                () -> connect(crowd.anyServer(dice, lastServer), false));
    }

    private void keepAlive(Line own) {
        long timeout = timeoutMillis * Dice.MS;
        long patience = connected ? timeout * 2 / 3 : Math.min(timeout / 3, 400 * Dice.MS);
        if (!own.equals(line)) {
            return;
        }
        if (scene.now() >= heardAt + patience) {
            hangUp("server " + own.server() + " is silent");
            return;
        }
        if (connected && scene.now() >= sentAt + timeout / 3) {
            sentAt = scene.now();
            own.send(new RequestHeader(PING_XID, OpCode.ping));
        }
        scene.at(
                connected ? Math.min(heardAt + patience, sentAt + timeout / 3) : heardAt + patience,
                () -> keepAlive(own));
    }

    void hangUp(String reason) {
        if (line == null) {
            return;
        }
        say("hangs up: " + reason);
        if (line.inFlight().stream().anyMatch(request -> request.operation.writes())) {
            scene.mark(Mark.MOVED_WITH_WRITE_IN_FLIGHT);
        }
        gaveUpAHandshake |= !connected;
        boolean closes = line.isClosingSession();
        line.socket().close();
        line = null;
        connected = false;
        session.audit.disconnected();
        if (closes) {
            // No client resumes a session that it has closed.
            session = new Session();
        }
        retry();
    }

    /** Does a step of the story. */
    void act(Step step) {
        switch (step.action()) {
            case MOVE -> hangUp("it moves");
            case VANISH -> {
                awayUntil = Math.min(scene.faultsEnd(), scene.now() + step.nanos());
                Optional.ofNullable(line).ifPresent(last -> last.socket().sever());
                hangUp("it vanishes");
            }
            case READ_SLOWLY -> slowUntil = Math.min(scene.faultsEnd(), scene.now() + step.nanos());
            case LOCK -> session.lock.take(step.nanos());
            case FLOOD_READS, FLOOD_WRITES -> {
                Action write = dice.percent(30) ? Action.SET_LARGE : Action.SET;
                Action read = dice.percent(40) ? Action.MULTI_READ : Action.GET;
                for (int left = Integer.parseInt(step.what()); left > 0; left--) {
                    submit(step.action() == Action.FLOOD_READS ? read : write, "/a");
                }
            }
            case QUERY, WATCH_QUERY, CREATE_JSON, SET_JSON, DECLARE_INDEX ->
                QueryRequests.of(step.action(), step.what()).forEach(this::submit);
            default -> submit(step.action(), step.what());
        }
    }

    public void submit(Action action, String path) {
        submit(requests.of(action, path));
    }

    void submit(Operation operation) {
        if (line != null && connected) {
            if (scene.tracing()) {
                say("asks server " + line.server() + ": " + operation);
            }
            sentAt = scene.now();
            line.send(
                    operation.type() == OpCode.setWatches ? SET_WATCHES_XID : ++xid,
                    operation,
                    session.audit.sending(operation));
        } else {
            queued.add(operation);
        }
    }

    void receive(ByteBuf packet) {
        Line own = Objects.requireNonNull(line);
        if (!connected) {
            greeted(own, read(packet, new ConnectResponse()));
            return;
        }
        ReplyHeader header = new ReplyHeader(packet.readInt(), packet.readLong(), packet.readInt());
        if (header.getXid() == ClientCnxn.NOTIFICATION_XID) {
            notified(read(packet, new WatcherEvent()), header.getZxid());
        } else if (header.getXid() != PING_XID) {
            Line.InFlight request = own.inFlight().poll();
            if (request == null || request.xid != header.getXid()) {
                violated(Invariant.SESSION_ORDER, "the reply to xid " + header.getXid() + " comes out of turn");
            } else {
                session.lastZxid = header.getZxid() > 0 ? header.getZxid() : session.lastZxid;
                answered(own, request, header.getErr(), ByteBufUtil.getBytes(packet));
            }
        }
    }

    private void greeted(Line own, ConnectResponse response) {
        if (response.getTimeOut() <= 0) {
            startOver("its session has expired");
            return;
        }
        session.id = response.getSessionId();
        session.password = response.getPasswd();
        session.audit.connected(session.id, own.origin());
        say("is connected to server " + own.server() + " as session " + Zxids.hex(session.id));
        connected = true;
        retryNanos = 0;
        sentAt = scene.now();
        xid = reusesXids ? 0 : xid;
        session.watches.renewal(session.lastZxid, ensemble.oracle().sound()).ifPresent(this::submit);
        while (!queued.isEmpty()) {
            submit(queued.remove());
        }
        session.lock.reconnected();
    }

    void carried(Line own) {
        if (own.equals(line) && connected) {
            say("is carried into epoch " + own.origin().reign().epoch());
            scene.mark(Mark.CONNECTION_CARRIED);
            session.audit.carried(own.origin());
        }
    }

    private void startOver(String reason) {
        hangUp(reason);
        session = new Session();
    }

    private void notified(WatcherEvent event, long zxid) {
        say("is told: " + EventType.fromInt(event.getType()) + " " + event.getPath());
        scene.mark(Mark.WATCH_FIRED);
        session.watches.fired(event);
        session.audit.eventArrived(zxid);
        session.lock.changed(event.getPath());
    }

    private void answered(Line own, Line.InFlight request, int error, byte[] body) {
        Operation operation = request.operation;
        if (scene.tracing()) {
            say("is answered: " + operation + ", " + Code.get(error) + " at " + Zxids.hex(request.treeZxid));
        }
        if (error == Code.SESSIONEXPIRED.intValue()) {
            hangUp("its session is ending");
            return;
        }
        Answer due = session.audit.due(operation, request.treeZxid);
        boolean news = session.audit.answered(operation, request.treeZxid, due, error, body);
        if (operation.type() == OpCode.closeSession) {
            startOver("it has closed its session");
        } else if (due != null) {
            Model tree = own.origin().reign().at(request.treeZxid).model();
            session.watches
                    .lost(tree)
                    .ifPresent(watched -> violated(
                            Invariant.NO_LOST_WATCH, operation + " is answered before the event for " + watched));
            session.watches.answered(operation, due.code(), tree);
            session.lock.answered(operation, due, tree);
        }
        Search search = operation.search();
        String cursor = search == null || error != 0 || scene.calm()
                ? null
                : Page.inReply(body).next();
        if (search != null && cursor != null) {
            submit(Operation.query(search.after(cursor), false));
        }
        if (news) {
            crowd.gossip(this, operation.path());
        }
    }

    /** It found its node first in this tree. */
    void tookLock(Model tree) {
        if (line != null && line.isClosingSession()) {
            // It has given the lock up already.
            return;
        }
        say("holds the lock");
        for (Client other : crowd.clients()) {
            if (ensemble.oracle().sound()
                    && !other.equals(this)
                    && other.session.lock.holds()
                    && tree.hasSession(other.session.id)) {
                violated(
                        Invariant.ONE_LOCK_HOLDER,
                        "it holds the lock, and so does client " + other.name + ", whose session lives");
            }
        }
    }

    /** Unless the session ends first. */
    void after(long nanos, Runnable action) {
        Session own = session;
        scene.at(Math.min(scene.now() + nanos, Math.max(scene.now(), scene.faultsEnd())), () -> {
            if (own.equals(session)) {
                action.run();
            }
        });
    }

    /** As an operator restarts an application that has seen zxids which no server has any more. */
    public void restart() {
        startOver("it is restarted");
    }

    public void leave(int server) {
        if (line != null && line.server() == server) {
            hangUp("its server is broken");
        }
    }

    public boolean isConnected() {
        return connected && line != null && line.socket().isHealthy();
    }

    /** As far as it knows. */
    boolean hasSession() {
        return connected;
    }

    /** A stalled loop or a slow link can still resume the session for that connection, as ZooKeeper would. */
    public boolean gaveUpAHandshake() {
        return gaveUpAHandshake;
    }

    public boolean isIdle() {
        return isConnected() && line != null && line.isIdle();
    }

    private static <T extends Record> T read(ByteBuf packet, T record) {
        try {
            record.deserialize(BinaryInputArchive.getArchive(new ByteBufInputStream(packet)), "");
            return record;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Id> identities() {
        return List.of(name.equals(Crowd.OPERATOR) ? new Id("super", "") : new Id("ip", address));
    }

    void heard() {
        heardAt = scene.now();
    }

    long slowReadNanos() {
        return slowReadNanos;
    }

    boolean readsSlowly() {
        return scene.now() < slowUntil;
    }

    Scene scene() {
        return scene;
    }

    void violated(Invariant invariant, String detail) {
        scene.violated(invariant, this + ": " + detail);
    }

    private void say(String text) {
        if (scene.tracing()) {
            scene.say(this + " " + text);
        }
    }

    @Override
    public String toString() {
        return "client " + name;
    }
}
