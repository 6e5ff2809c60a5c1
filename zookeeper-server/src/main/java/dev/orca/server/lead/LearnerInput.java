package dev.orca.server.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Report;
import dev.orca.core.wire.Control;
import dev.orca.server.link.Link;
import dev.orca.server.link.Packets;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the leader does with each packet from one synced learner. A malformed packet ends only that connection. */
final class LearnerInput implements Link.Receiver {
    private static final Logger LOG = LoggerFactory.getLogger(LearnerInput.class);
    private static final int TOUCH_BYTES = Long.BYTES + Integer.BYTES;

    private final Leading leading;
    private final Feed feed;
    private final LeaderSeam.Handler handler;

    LearnerInput(Leading leading, Feed feed, LeaderSeam.Handler handler) {
        this.leading = leading;
        this.feed = feed;
        this.handler = handler;
    }

    @Override
    public void receive(QuorumPacket packet) throws IOException {
        handler.received(packet);
        switch (packet.getType()) {
            case Packets.REPORT -> report(Control.report(packet.getData()));
            case Packets.REQUEST -> request(packet);
            case Packets.ACK -> acknowledgement(packet.getZxid());
            case Packets.PING -> ping(packet);
            case Packets.REVALIDATE -> resume(packet);
            case Packets.FAREWELL -> feed.close("it is stopping");
            default -> LOG.warn("Ignoring a packet of type {} from server {}", packet.getType(), feed.server());
        }
    }

    private void report(Report report) {
        decide(coordinator -> {
            feed.persisted(report.progress().persisted());
            coordinator.report(feed.server(), report, leading.term().leaseTime());
        });
    }

    private void acknowledgement(long zxid) {
        decide(coordinator -> {
            feed.persisted(zxid);
            coordinator.acknowledged(feed.server(), zxid);
        });
    }

    private void ping(QuorumPacket packet) {
        ByteBuffer touches = ByteBuffer.wrap(packet.getData() == null ? new byte[0] : packet.getData());
        while (touches.remaining() >= TOUCH_BYTES) {
            leading.server().touch(touches.getLong(), touches.getInt());
        }
        if (!feed.isOrca() && packet.getZxid() > 0) {
            decide(coordinator -> coordinator.echoed(
                    feed.server(), packet.getZxid(), leading.term().leaseTime()));
        }
    }

    private void resume(QuorumPacket packet) throws IOException {
        ServerMetrics.getMetrics().REVALIDATE_COUNT.add(1);
        ByteBuffer data = Packets.data(packet, TOUCH_BYTES);
        long session = data.getLong();
        int timeout = data.getInt();
        decide(coordinator -> leading.moves().toLearner(feed, handler, session, timeout, packet.getZxid()));
    }

    private void request(QuorumPacket packet) throws IOException {
        ByteBuffer data = Packets.data(packet, Long.BYTES + 2 * Integer.BYTES);
        long session = data.getLong();
        int cxid = data.getInt();
        int type = data.getInt();
        if (type == OpCode.sync) {
            decide(coordinator -> leading.answerInTurn(feed, Packets.of(Packets.SYNC, 0)));
            return;
        }
        Request request =
                new Request(null, session, cxid, type, RequestRecord.fromBytes(data.slice()), packet.getAuthinfo());
        request.setOwner(packet.getZxid() == Packets.SESSION_MOVED ? Proposer.FORMER_OWNER : handler);
        leading.term().engine().run(() -> leading.submit(request, feed));
    }

    /** A connection that has been replaced says nothing any more: its server may have truncated what it reports. */
    private void decide(Consumer<Coordinator> event) {
        leading.term().engine().run(() -> {
            if (leading.learners().isCurrent(feed)) {
                event.accept(leading.coordinator());
                leading.term().engine().wake();
            }
        });
    }
}
