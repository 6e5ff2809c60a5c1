package dev.orca.server.replica;

import dev.orca.server.lane.Intake;
import dev.orca.server.request.Gated;
import dev.orca.server.request.OutputGate;
import java.io.File;
import java.io.IOException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZooKeeperServer;

/** What each of ZooKeeper's servers, whatever its role, hands to Orca. */
public final class Front {
    /** ZooKeeper passes it no further than the start of a handshake, which runs on one thread. */
    private static final ThreadLocal<Long> PRESENTED_ZXID = ThreadLocal.withInitial(() -> 0L);

    private final ZooKeeperServer server;
    private final Supplier<Tenure> tenure;
    private final Intake intake = new Intake();

    public Front(ZooKeeperServer server, Supplier<Tenure> tenure) {
        this.server = server;
        this.tenure = tenure;
    }

    public void connecting(ConnectRequest request) {
        PRESENTED_ZXID.set(request.getLastZxidSeen());
    }

    public void resume(ServerCnxn connection, long session, int timeoutMillis) {
        tenure.get().clients().resume(connection, session, timeoutMillis, PRESENTED_ZXID.get());
    }

    /** Returns false if the caller must queue the request for the throttler. */
    public boolean submitDirectly(Request request) {
        boolean submitted = intake.submitDirectly(server, request);
        if (!submitted && request.cnxn != null) {
            tenure.get().clients().noteThrottled();
        }
        return submitted;
    }

    public boolean shouldThrottle(long outstandingOnConnection) {
        return intake.shouldThrottle(server, tenure.get().clients(), outstandingOnConnection);
    }

    /** False for a connection that was accepted before this role served, whose output nothing would hold back. */
    public boolean isOfThisRole(ServerCnxn connection) {
        return !(connection instanceof Gated gated)
                || tenure.get().clients().outputsOf(connection).equals(gated.outputs());
    }

    public OutputGate outputs() {
        return tenure.get().clients().outputs();
    }

    public File takeSnapshot() throws IOException {
        return tenure.get().snapshots().take();
    }

    public void describe(BiConsumer<String, Object> metrics) {
        Vitals.of(tenure.get().replica()).forEach(metrics);
    }
}
