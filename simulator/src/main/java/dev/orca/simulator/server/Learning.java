package dev.orca.simulator.server;

import dev.orca.core.Zxids;
import dev.orca.core.follow.Observers;
import dev.orca.core.wire.Packet;
import dev.orca.server.replica.LeaderConnection;
import dev.orca.simulator.check.Reign;
import dev.orca.simulator.machine.Endpoint;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Cue;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Mark;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.zookeeper.server.quorum.OrcaPeer;
import org.jspecify.annotations.Nullable;

/** The peer's thread of a follower or an observer. */
final class Learning implements Duty {
    private static final long CONNECT_NANOS = 200 * Dice.MS;

    private enum Stage {
        CONNECTING,
        SYNCING,
        OPENING,
        SERVING
    }

    private final RunningServer server;
    private final Scene scene;
    private final Machine leader;
    private final long connectBy;

    private Stage stage = Stage.CONNECTING;
    private @Nullable LeaderConnection<OrcaPeer> connection;
    private @Nullable Endpoint socket;
    private Supplier<Optional<Reign>> reign = Optional::empty;
    private long heardAt;

    Learning(RunningServer server, Machine leader) {
        this.server = server;
        this.scene = server.scene();
        this.leader = leader;
        this.connectBy = scene.now() + CONNECT_NANOS;
    }

    @Override
    public void begin() throws IOException {
        connection = server.peer().startLearning();
        connect(Dice.MS);
    }

    private void connect(long retryNanos) throws IOException {
        RunningServer target = leader.process().orElse(null);
        if (target == null
                || !(target.duty() instanceof Leadership acceptor)
                || !acceptor.listens()
                || !server.reaches(leader)) {
            if (scene.now() > connectBy) {
                throw new EOFException("cannot connect to " + leader);
            }
            server.timer(retryNanos, () -> server.onPeerThread(this, () -> connect(2 * retryNanos)));
            return;
        }
        Endpoint near = server.own(new Endpoint(server.network(), server.id(), server));
        acceptor.accept(target.own(near.connectTo(leader.id(), target)));
        socket = near;
        reign = () -> target.audit().reignOf(acceptor);
        stage = Stage.SYNCING;
        near.onReadable(() -> server.onPeerThread(this, this::hear));
        connection()
                .greet(new QuorumSocket(
                        server, near, leader.isZooKeeper() || server.machine().isZooKeeper()));
        heardAt = server.nanos();
        awaitLeader();
    }

    /** The socket's timeout. */
    private void awaitLeader() throws IOException {
        long left =
                heardAt + (long) server.peer().getTickTime() * server.peer().getInitLimit() * Dice.MS - server.nanos();
        if (stage != Stage.SYNCING) {
            return;
        }
        if (left <= 0) {
            throw new EOFException("nothing has come from " + leader + " within initLimit");
        }
        server.timer(left, () -> server.onPeerThread(this, this::awaitLeader));
    }

    private void hear() throws IOException, InterruptedException {
        Endpoint near = Objects.requireNonNull(socket);
        while (stage == Stage.SYNCING && (near.peek() != null || near.atEnd())) {
            heardAt = server.nanos();
            noteSync(near.peek());
            if (connection().hear()) {
                server.peer().replica().showWaiting(null);
                server.audit().synced(reign.get().orElseThrow(), leader);
                stage = Stage.OPENING;
                connection().takeRole(Observers.NONE);
                server.watch(Objects.requireNonNull(server.peer().replica().tenure()));
                work();
            }
        }
    }

    private void noteSync(byte @Nullable [] packet) {
        int type = packet == null ? 0 : ByteBuffer.wrap(packet).getInt();
        if (type == Packet.DIFF || type == Packet.TRUNC || type == Packet.SNAP) {
            scene.mark(
                    type == Packet.DIFF
                            ? Mark.SYNCED_BY_DIFF
                            : type == Packet.TRUNC ? Mark.SYNCED_BY_TRUNC : Mark.SYNCED_BY_SNAP);
            if (type == Packet.SNAP) {
                server.machine().takesSnapshot();
            }
            scene.cue(Cue.SYNC, server.id());
        } else if (type == Packet.REBASE) {
            scene.cue(Cue.SYNC, server.id());
        }
    }

    @Override
    public void work() throws IOException, InterruptedException {
        open();
        if (stage == Stage.OPENING || stage == Stage.SERVING) {
            connection().follow();
            open();
        }
    }

    private void open() {
        if (stage == Stage.OPENING && connection().opens()) {
            stage = Stage.SERVING;
            server.peer().letClientsIn(Zxids.start(reign.get().orElseThrow().epoch()));
        }
    }

    /** Null until it has connected. */
    @Nullable
    Endpoint socket() {
        return socket;
    }

    @Override
    public void end() {
        server.peer().replica().showWaiting(null);
        if (socket != null) {
            socket.close();
        }
        server.peer().stopLearning();
    }

    private LeaderConnection<OrcaPeer> connection() {
        return Objects.requireNonNull(connection);
    }
}
