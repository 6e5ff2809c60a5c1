package dev.orca.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Footprint;
import dev.orca.cad.Mode;
import dev.orca.core.Commit;
import dev.orca.core.lane.Call;
import java.util.Arrays;
import java.util.List;

/**
 * Sessions that each count up a counter of their own, and read everyone's, on any loop of any server. Each sends a read
 * and a write without waiting between them.
 */
final class Clients {
    private static final int SESSIONS = 4;

    private final World world;
    private final boolean writesAreSeenAtOnce;

    /** By session: the highest value that a reply has shown, or that a write is promised to show. */
    private final long[] known = new long[SESSIONS + 1];

    private final long[] sent = new long[SESSIONS + 1];
    private final boolean[] waiting = new boolean[SESSIONS + 1];

    int acknowledged;
    int readsThatWaited;
    int unansweredReads;
    boolean resting;

    Clients(World world, Mode mode) {
        this.world = world;
        this.writesAreSeenAtOnce = !mode.writes().acknowledgesEarly();
        tick();
    }

    private void tick() {
        List<Loop> open = world.servers.stream()
                .filter(Server::serves)
                .flatMap(server -> server.loops.stream())
                .toList();
        int session = 1 + world.random.nextInt(SESSIONS);
        if (!resting && !open.isEmpty()) {
            Loop loop = open.get(world.random.nextInt(open.size()));
            loop.catchUp();
            Object connection = new Object();
            // A write that got no answer may still commit, until the leader that it went to is gone.
            boolean writes = !waiting[session];
            loop.lane.read(new Reading(loop, connection, session, writes ? sent[session] : Long.MAX_VALUE));
            if (writes) {
                waiting[session] = true;
                loop.lane.write(new Writing(loop, connection, session, ++sent[session]));
            }
        }
        world.within(600, this::tick);
    }

    /** No write that is unanswered can commit any more, unless it has. */
    void giveUpWaiting() {
        Arrays.fill(waiting, false);
    }

    void assertNothingLost(Server server) {
        for (int session = 1; session <= SESSIONS; session++) {
            assertThat(server.loops.get(0).valueOf(session)).isBetween(known[session], sent[session]);
        }
    }

    private final class Reading implements Call.Read {
        private final Loop loop;
        private final Object connection;
        private final int session;
        private final long least;
        private final long most;

        /** @param most the write that follows it on its connection must not be seen */
        Reading(Loop loop, Object connection, int session, long most) {
            this.loop = loop;
            this.connection = connection;
            this.session = session;
            this.least = known[session];
            this.most = most;
            unansweredReads++;
        }

        @Override
        public Object client() {
            return connection;
        }

        @Override
        public boolean isBarrier() {
            return false;
        }

        @Override
        public Footprint footprint() {
            return Footprint.of(Counters.keyOf(session));
        }

        @Override
        public void run(long reveals, boolean waited) {
            long value = loop.valueOf(session);
            readsThatWaited += waited ? 1 : 0;
            loop.reply(reveals, () -> {
                unansweredReads--;
                assertThat(value).as("a read of counter %d", session).isBetween(least, most);
                known[session] = Math.max(known[session], value);
            });
        }
    }

    private final class Writing extends Counters.Setting implements Call.Change {
        private final Loop loop;
        private final Object connection;
        private final int session;
        private final long value;

        Writing(Loop loop, Object connection, int session, long value) {
            loop.counters.super(session, 0, value);
            this.loop = loop;
            this.connection = connection;
            this.session = session;
            this.value = value;
        }

        @Override
        public Object client() {
            return connection;
        }

        @Override
        public void answer(Commit commit, boolean onceDurable) {
            loop.reply(0, () -> {
                acknowledged++;
                if (sent[session] == value) {
                    waiting[session] = false;
                }
                if (writesAreSeenAtOnce) {
                    known[session] = Math.max(known[session], value);
                }
            });
        }

        @Override
        public void drop() {
            throw new AssertionError("no connection is abandoned here");
        }
    }
}
