package dev.orca.server.lane;

import dev.orca.cad.Question;
import dev.orca.cad.ReadGate;
import dev.orca.core.Commit;
import dev.orca.core.Version;
import dev.orca.core.Write;
import dev.orca.core.lane.Lane;
import dev.orca.core.lane.Submission;
import dev.orca.core.lane.Update;
import dev.orca.server.engine.Engine;
import dev.orca.server.link.PacketCodec;
import dev.orca.server.request.OutputGate;
import dev.orca.server.txn.RequestWrite;
import dev.orca.server.txn.TreeCommit;
import dev.orca.server.txn.TreeVersion;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.quorum.QuorumZooKeeperServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one {@link Lane} on its loop. */
final class LaneRunner implements Lane.Clients, Lane.Upstream {
    private static final Logger LOG = LoggerFactory.getLogger(LaneRunner.class);

    private final Clients.Context context;
    private final ZooKeeperServer server;
    private final Engine engine;
    private final AtomicLong unansweredWriteBytes;
    private final int number;
    private final EventLoop loop;
    private final OrcaTree tree;
    private final ReadGate gate;
    private final Lane lane;
    private final OutputGate outputs;
    private final Replies replies;
    private final Consumer<List<Update>> follower;

    /** Null on the home lane. */
    private Bulletin.@Nullable Reader updates;

    private LaneRunner(
            Clients.Context context, AtomicLong unansweredWriteBytes, int number, EventLoop loop, OrcaTree tree) {
        this.context = context;
        this.server = context.server();
        this.engine = context.engine();
        this.unansweredWriteBytes = unansweredWriteBytes;
        this.number = number;
        this.loop = loop;
        this.tree = tree;
        // Only on the core's thread has a leader applied all that anyone can have seen.
        this.gate = new ReadGate(
                context.reads(),
                context.leads() && number == Lane.HOME,
                context.database().lastZxid());
        this.lane = new Lane(number, gate, engine, this, this);
        this.outputs = new OutputGate(loop::inEventLoop, gate);
        this.replies = new Replies(server, tree, gate, outputs, lane::mode, context.counts(), context.queries());
        this.follower = lane::follow;
    }

    static LaneRunner home(Clients.Context context, AtomicLong unansweredWriteBytes) {
        return new LaneRunner(
                context,
                unansweredWriteBytes,
                Lane.HOME,
                context.engine().loop(),
                context.database().tree());
    }

    static LaneRunner away(
            Clients.Context context, AtomicLong unansweredWriteBytes, int number, EventLoop loop, Bulletin bulletin) {
        LaneRunner runner = new LaneRunner(
                context,
                unansweredWriteBytes,
                number,
                loop,
                context.database().tree().newView());
        Runnable takeUpdates = () ->
                runner.guarded(() -> Objects.requireNonNull(runner.updates).answerSignal(runner.follower));
        runner.updates = bulletin.newReader(() -> runner.later(takeUpdates));
        return runner;
    }

    /** Any thread may call this. */
    void submit(Request request) {
        if (number == Lane.HOME) {
            engine.execute(() -> take(request));
        } else if (loop.inEventLoop()) {
            guarded(() -> catchUpAndTake(request));
        } else {
            later(() -> guarded(() -> catchUpAndTake(request)));
        }
    }

    private void catchUpAndTake(Request request) {
        Objects.requireNonNull(updates).catchUp(follower);
        if (!engine.stopped()) {
            take(request);
        }
    }

    private void later(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException e) {
            LOG.debug("The server is stopping, and closes every connection", e);
        }
    }

    private void guarded(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            engine.fail(e);
        }
    }

    private void take(Request request) {
        if (request.isQuorum() && !request.isThrottled()) {
            write(request);
            return;
        }
        if (context.leads() && request.type != OpCode.createSession && request.type != OpCode.closeSession) {
            try {
                server.getSessionTracker().checkSession(request.sessionId, request.getOwner());
            } catch (KeeperException e) {
                request.setException(e);
            }
        }
        lane.read(new ClientRead(request, replies));
    }

    private void write(Request write) {
        if (!context.leads() && !PacketCodec.canCarry(write.authInfo)) {
            LOG.warn(
                    "Closing {}: its identities are too large to send to the leader",
                    write.cnxn.getRemoteSocketAddress());
            replies.drop(write);
            write.cnxn.sendCloseSession();
            return;
        }
        // The eager ACL check answers from the local tree and at once, so only where neither can do harm.
        if (!gate.gated() && !lane.hasUnanswered(write.cnxn) && !passesEagerAclCheck(write)) {
            return;
        }
        Request upgrade = write.cnxn.isStale() ? null : upgradeFor(write);
        if (upgrade != null) {
            Write opening = new RequestWrite(context.database(), upgrade);
            engine.execute(() -> context.role().get().submitOwn(opening));
        }
        lane.write(new ClientWrite(context.database(), write, replies, unansweredWriteBytes));
    }

    private boolean passesEagerAclCheck(Request write) {
        try {
            return server.authWriteRequest(write);
        } catch (RuntimeException e) {
            LOG.debug("The leader will refuse the malformed request {}", write, e);
            return true;
        }
    }

    /** The request that makes a local session global, if this write needs one. */
    private @Nullable Request upgradeFor(Request write) {
        try {
            return server instanceof QuorumZooKeeperServer member ? member.checkUpgradeSession(write) : null;
        } catch (KeeperException e) {
            write.setException(e);
        } catch (IOException | RuntimeException e) {
            LOG.debug("The leader will refuse the malformed request {}", write, e);
        }
        return null;
    }

    @Override
    public void submit(Submission submission) {
        engine.execute(() -> context.role().get().submit(submission));
    }

    @Override
    public void needs(int asking, Question question, long demand) {
        engine.execute(() -> context.role().get().needs(asking, question, demand));
    }

    @Override
    public void fireWatches(long zxid, Commit commit) {
        tree.passed(zxid, ((TreeCommit) commit).changes());
    }

    @Override
    public void show(Version version) {
        tree.live().show(((TreeVersion) version).tree());
    }

    @Override
    public void release() {
        outputs.release();
    }

    LaneView view() {
        return new LaneView(number, loop, lane, tree, outputs);
    }

    int number() {
        return number;
    }

    Lane lane() {
        return lane;
    }

    OutputGate outputs() {
        return outputs;
    }

    void close() {
        context.database().tree().closeView(tree);
    }
}
