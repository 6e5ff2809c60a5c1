package dev.orca.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.core.Zxids;
import dev.orca.core.lead.Mandate;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Learners that are silent or slow, or that speak as older releases of ZooKeeper do. */
class LinkFaultsTest {
    private static final Duration SYNC_LIMIT = Duration.ofSeconds(10);

    private final World world = new World(1, Mode.LINEARIZABLE, 1 << 20);

    @Property
    void aServerThatHasLongBeenSilentIsNotNamedSuccessor(@ForAll boolean first) {
        World idle = new World(1, Mode.LINEARIZABLE, 1 << 20);
        Server leader = idle.elect(idle.server(3), Mandate.ELECTED);
        idle.runFor(Duration.ofSeconds(1));
        Server silent = idle.server(first ? 1 : 2);
        silent.toLeader.stall(true);
        silent.toLeader.other().stall(true);
        idle.runFor(SYNC_LIMIT.dividedBy(2));

        leader.step(leader.leading()::leave);
        idle.runUntil("the farewell", () -> leader.files.farewell.isPresent());

        assertThat(leader.files.farewell.orElseThrow().successor().stream()).doesNotContain(silent.id());
    }

    /** ZooKeeper 3.7 logs a diff in the background, and acknowledges each transaction of it after the new leader. */
    @Example
    void aFollowerMayAcknowledgeItsDiffBeforeItIsUpToDate() {
        Server leader = world.elect(world.server(3), Mandate.ELECTED, world.server(1));
        world.runFor(Duration.ofSeconds(1));
        List<String> outcome = new ArrayList<>();
        Socket socket = Socket.connect(world, world.server(1), leader);
        socket.other().deliverTo(leader.leading().connected(socket.other()));
        socket.deliverTo(new Link.Receiver() {
            @Override
            public void receive(Packet packet) {
                switch (packet.type()) {
                    case Packet.LEADER_INFO -> socket.send(Packet.ofInt(Packet.ACK_EPOCH, 0, 0));
                    case Packet.SNAP, Packet.DIFF -> {}
                    case Packet.NEW_LEADER -> {
                        socket.send(Packet.of(Packet.ACK, packet.zxid()));
                        socket.send(Packet.of(Packet.ACK, Zxids.start(1) + 1));
                    }
                    case Packet.UP_TO_DATE -> outcome.add("up to date");
                    default -> {}
                }
                socket.flush();
            }

            @Override
            public void closed(String reason) {
                outcome.add(reason);
            }
        });
        byte[] info = ByteBuffer.allocate(20)
                .putLong(1)
                .putInt(Packet.PROTOCOL_VERSION)
                .array();
        socket.send(Packet.of(Packet.FOLLOWER_INFO, 0, info));
        socket.flush();

        world.runUntil("the end of the sync", () -> !outcome.isEmpty());

        assertThat(outcome).containsExactly("up to date");
    }

    @Example
    void aFollowerThatFallsEverFurtherBehindIsDisconnected() {
        World small = new World(1, Mode.LINEARIZABLE, 2000);
        Server leader = small.elect(small.server(3), Mandate.ELECTED);
        Server laggard = small.server(1);
        Socket slow = laggard.toLeader.other();
        slow.stall(true);
        long behindSince = 0;
        for (int second = 0; second < 6 * SYNC_LIMIT.toSeconds() && laggard.serves(); second++) {
            for (int i = 0; i < 200; i++) {
                leader.leading().submitOwn(leader.files.counters.new Setting(1, 0, 200L * second + i));
            }
            small.runFor(Duration.ofSeconds(1));
            // The socket takes one load of packets a second.
            slow.stall(false);
            long before = laggard.files.log.size();
            small.runUntil("one load", () -> laggard.files.log.size() > before || !laggard.serves());
            slow.stall(true);
            behindSince = second - laggard.files.counters.version().byKey().getOrDefault("/1", 0L) / 200;
        }

        assertThat(Duration.ofSeconds(behindSince)).as("the age of its tree").isLessThan(SYNC_LIMIT.multipliedBy(2));
    }

    @Example
    void aFollowerThatCatchesUpHoldsLittleThatItMayNotApply() {
        World small = new World(1, Mode.LINEARIZABLE, 2000);
        Server leader = small.elect(small.server(3), Mandate.ELECTED);
        Server laggard = small.server(1);
        small.runFor(Duration.ofSeconds(1));
        laggard.toLeader.other().stall(true);
        // Three times the backlog, which is all that the leader itself may hold unapplied.
        int writes = 30_000;
        for (int value = 1; value <= writes; value++) {
            leader.leading().submitOwn(leader.files.counters.new Setting(1, 0, value));
        }
        long last = leader.files.counters.lastZxid() + writes;
        small.runUntil("the commits", () -> leader.files.counters.lastZxid() == last);

        laggard.toLeader.other().stall(false);
        long[] mostUnapplied = {0};
        small.runUntil("the laggard's return", () -> {
            long logged = laggard.files.log.get(laggard.files.log.size() - 1).zxid();
            mostUnapplied[0] = Math.max(mostUnapplied[0], logged - laggard.files.counters.lastZxid());
            return laggard.files.counters.lastZxid() == last;
        });

        assertThat(mostUnapplied[0]).as("proposals in its heap").isLessThan(writes / 2);
    }
}
