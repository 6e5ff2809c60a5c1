package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Report;
import dev.orca.cad.Reserve;
import dev.orca.core.Surroundings;
import dev.orca.core.Write;
import dev.orca.core.role.Silence;
import dev.orca.core.wire.Control;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import java.io.IOException;

/** What the leader does with each packet from one synced learner. */
final class LearnerInput {
    private final Surroundings around;
    private final Broadcast broadcast;
    private final Coordinator coordinator;
    private final Feed feed;
    private final Silence silence;
    private boolean spoke;

    LearnerInput(Surroundings around, Broadcast broadcast, Feed feed, Link link) {
        this.silence = new Silence(link);
        this.around = around;
        this.broadcast = broadcast;
        this.coordinator = broadcast.coordinator();
        this.feed = feed;
    }

    /** @throws IOException to end this connection */
    void receive(Packet packet) throws IOException {
        spoke = true;
        if (packet.type() != Packet.PING && packet.type() != Packet.REQUEST) {
            broadcast.call(feed);
        }
        switch (packet.type()) {
            case Packet.REPORT -> report(Control.report(packet.data()));
            case Packet.REQUEST -> request(packet);
            case Packet.ACK -> {
                feed.progressed(packet.zxid(), packet.zxid());
                coordinator.acknowledged(feed.server(), packet.zxid());
            }
            case Packet.PING -> ping(packet);
            case Packet.REVALIDATE -> broadcast.moves().toLearner(feed, SessionPackets.resume(packet), packet.zxid());
            case Packet.HOLD -> broadcast.quiet(feed, SessionPackets.list(packet));
            case Packet.CLAIM ->
                feed.send(SessionPackets.list(Packet.CLAIM, broadcast.moves().keep(SessionPackets.list(packet), feed)));
            case Packet.RESERVE -> reserve(Control.reserve(packet.data()));
            case Packet.FAREWELL -> feed.drop("it is stopping");
            default ->
                around.host().warn("Ignoring a packet of type " + packet.type() + " from server " + feed.server());
        }
    }

    /** One that is still starting its role may be silent, and so may one that waits for this leader until syncLimit. */
    void floorPeriodPassed() {
        silence.floorPeriodPassed(!spoke || !feed.ration().listens());
    }

    boolean hasFallenSilent() {
        return silence.isTooLong();
    }

    private void report(Report report) {
        feed.reported(around.host().nanos());
        feed.progressed(report.progress().received(), report.progress().persisted());
        coordinator.report(feed.server(), report, broadcast.pipeline().leaseTime());
    }

    private void reserve(Reserve held) throws IOException {
        if (!feed.learner().isWitness()) {
            throw new IOException("it speaks of a reserve, and is no witness");
        }
        coordinator.feeding().holds(feed.server(), held);
    }

    private void request(Packet packet) throws IOException {
        if (SessionPackets.isSync(packet)) {
            broadcast.moves().answerInTurn(feed, Packet.of(Packet.SYNC, 0));
            return;
        }
        Write write = around.database().parseWrite(packet, feed.token());
        if (packet.zxid() == SessionPackets.SESSION_MOVED) {
            write.disown();
        }
        broadcast.proposer().submit(write, null, feed);
    }

    private void ping(Packet packet) throws IOException {
        for (SessionPackets.Renewal renewal : SessionPackets.renewals(packet)) {
            around.database().renewSession(renewal.session(), renewal.timeoutMillis());
        }
        if (!feed.learner().isOrca() && packet.zxid() > 0) {
            coordinator.echoed(
                    feed.server(), packet.zxid(), broadcast.pipeline().leaseTime());
        }
    }
}
