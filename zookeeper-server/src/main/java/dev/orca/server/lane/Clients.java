package dev.orca.server.lane;

import dev.orca.cad.ReadRule;
import dev.orca.core.Write;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lane.Update;
import dev.orca.core.role.Resumption;
import dev.orca.core.role.ServingRole;
import dev.orca.server.engine.Engine;
import dev.orca.server.query.Queries;
import dev.orca.server.request.OutputGate;
import dev.orca.server.txn.RequestWrite;
import dev.orca.server.txn.ServerDatabase;
import io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.zookeeper.server.OrcaSessions;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestProcessor;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.Nullable;

/** Takes each request of one role's clients to the lane of its connection, and the server's own writes to the core. */
public final class Clients implements RequestProcessor {
    private static final long MAX_BEHIND_BYTES =
            Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 32);

    /** What all lanes of a role share. */
    public record Context(
            ZooKeeperServer server,
            ServerDatabase database,
            Engine engine,
            Supplier<ServingRole> role,
            ReadRule reads,
            boolean leads,
            ReadCounts counts,
            Queries queries) {}

    private final Context context;
    private final Runnable onShutdown;
    private final AtomicLong unansweredWriteBytes = new AtomicLong();
    private final LaneRunner home;
    private final Map<EventLoop, LaneRunner> away = new HashMap<>();
    private final Lanes lanes;

    private volatile boolean throttled;

    /** The tree must stand still meanwhile. */
    public Clients(Context context, List<EventLoop> clientLoops, Runnable onShutdown) {
        this.context = context;
        this.onShutdown = onShutdown;
        this.home = LaneRunner.home(context, unansweredWriteBytes);
        Bulletin bulletin = new Bulletin(MAX_BEHIND_BYTES, context.engine()::wake);
        for (EventLoop loop : clientLoops) {
            if (!loop.equals(context.engine().loop())) {
                away.put(loop, LaneRunner.away(context, unansweredWriteBytes, away.size() + 1, loop, bulletin));
            }
        }
        this.lanes = new Lanes(home.lane(), away.isEmpty() ? null : bulletin, context.database()::version);
    }

    public Lanes lanes() {
        return lanes;
    }

    public Context context() {
        return context;
    }

    public List<LaneView> views() {
        return Stream.concat(Stream.of(home), away.values().stream())
                .map(LaneRunner::view)
                .toList();
    }

    /** Has each lane do this once it has taken all that the core has done so far, and no more. For the core's loop. */
    public void onEachLane(Consumer<LaneView> work) {
        for (LaneView lane : views()) {
            lanes.tell(new Update.Task(lane.number(), () -> work.accept(lane)));
        }
        lanes.publish();
    }

    /** Empty unless the role lets clients in. */
    public List<ServerCnxnFactory> ports() {
        ZooKeeperServer server = context.server();
        return Stream.of(server.getServerCnxnFactory(), server.getSecureServerCnxnFactory())
                .filter(Objects::nonNull)
                .toList();
    }

    /** A request has gone to ZooKeeper's throttler. */
    public void noteThrottled() {
        throttled = true;
    }

    public boolean hasThrottled() {
        return throttled;
    }

    @Override
    public void processRequest(Request request) {
        if (request.cnxn == null && request.isQuorum()) {
            Write write = new RequestWrite(context.database(), request);
            context.engine().execute(() -> context.role().get().submitOwn(write));
        } else {
            laneOf(request.cnxn).submit(request);
        }
    }

    /** A connection asks to continue its session. */
    public void resume(ServerCnxn connection, long session, int timeoutMillis, long presentedZxid) {
        Resumption resumption = new ClientResumption(
                context.server(), connection, laneOf(connection).number(), session, timeoutMillis, presentedZxid);
        context.engine().execute(() -> context.role().get().resume(resumption));
    }

    /** For a connection that is being made on this thread. */
    public OutputGate outputs() {
        for (Map.Entry<EventLoop, LaneRunner> lane : away.entrySet()) {
            if (lane.getKey().inEventLoop()) {
                return lane.getValue().outputs();
            }
        }
        return home.outputs();
    }

    public OutputGate outputsOf(ServerCnxn connection) {
        return laneOf(connection).outputs();
    }

    private LaneRunner laneOf(@Nullable ServerCnxn connection) {
        return away.isEmpty() ? home : away.getOrDefault(OrcaSessions.loopOf(connection), home);
    }

    long unansweredWriteBytes() {
        return unansweredWriteBytes.get();
    }

    @Override
    public void shutdown() {
        onShutdown.run();
    }

    /** The role has ended. */
    public void close() {
        away.values().forEach(LaneRunner::close);
    }
}
