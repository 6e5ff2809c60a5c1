package dev.orca.core.follow;

import dev.orca.core.Connections;
import dev.orca.core.Host;
import dev.orca.core.Surroundings;
import dev.orca.core.Zxids;
import dev.orca.core.role.Claim;
import dev.orca.core.role.Pipeline;
import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A learner's part in carrying its clients' connections through a handover: out of one role, and into the next. */
final class Carrying {
    private final Host host;
    private final Connections connections;
    private final Pipeline pipeline;
    private final Link link;
    private final long epoch;
    private final boolean possible;

    private @Nullable Claim asked;

    Carrying(Surroundings around, Pipeline pipeline, Link link, Synced synced) {
        this.host = around.host();
        this.connections = around.self().connections();
        this.pipeline = pipeline;
        this.link = link;
        this.epoch = Zxids.epoch(synced.epochStart());
        // To the leader, an observer master and its observers are one owner, so it sees no move between them.
        this.possible = synced.leader().orElse(Hello.ZOOKEEPER).takesHandover()
                && !synced.seat().observerMasters();
    }

    void hold() {
        if (possible) {
            connections.hold(sessions -> send(Packet.HOLD, sessions));
        } else {
            send(Packet.HOLD, List.of());
        }
    }

    void carry(Packet granted) throws IOException {
        if (pipeline.hasOnlyDurable()) {
            connections.carry(SessionPackets.list(granted), epoch);
        }
    }

    void claim(Claim claim) {
        if (possible && claim.canBeJudgedIn(epoch)) {
            asked = claim;
            send(Packet.CLAIM, claim.sessions());
        } else {
            claim.refuse();
        }
    }

    void judged(Packet granted) throws IOException {
        if (asked == null) {
            throw new IOException("the leader has answered a claim that was not made");
        }
        asked.grant(SessionPackets.list(granted), pipeline);
        asked = null;
    }

    private void send(int type, List<Long> sessions) {
        link.send(SessionPackets.list(type, sessions));
        host.wake();
    }
}
