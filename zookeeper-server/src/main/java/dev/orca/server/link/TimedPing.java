package dev.orca.server.link;

import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.QuorumPacket;

/** The leader's ping, which also samples ZooKeeper's two metrics of a learner's queue on its way through it. */
public final class TimedPing extends QuorumPacket {
    private final String learner;
    private final long queuedAtNanos = System.nanoTime();

    public TimedPing(long learner) {
        super(Packets.PING, 0, null, null);
        this.learner = Long.toString(learner);
    }

    void leftQueue(int packetsBehind) {
        ServerMetrics metrics = ServerMetrics.getMetrics();
        metrics.LEARNER_HANDLER_QP_SIZE.add(learner, packetsBehind);
        metrics.LEARNER_HANDLER_QP_TIME.add(learner, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - queuedAtNanos));
    }
}
