package dev.orca.core.schedule;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.orca.cad.Question;
import dev.orca.cad.ReadGate;
import dev.orca.core.Disk;
import dev.orca.core.Entry;
import dev.orca.core.Host;
import dev.orca.core.Log;
import dev.orca.core.Settings;
import dev.orca.core.StepDown;
import dev.orca.core.Store;
import dev.orca.core.Surroundings;
import dev.orca.core.follow.Following;
import dev.orca.core.follow.Joining;
import dev.orca.core.follow.Observers;
import dev.orca.core.follow.Seat;
import dev.orca.core.follow.Synced;
import dev.orca.core.lane.Lane;
import dev.orca.core.lane.Lanes;
import dev.orca.core.lane.Submission;
import dev.orca.core.lead.LeaderStore;
import dev.orca.core.lead.Leading;
import dev.orca.core.lead.Mandate;
import dev.orca.core.role.ServingRole;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import dev.orca.saucr.Marker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Hosts the core for one server, with a home lane and one that lags as a thread of its own would. */
final class Server implements Host, Lane.Upstream {
    interface Step {
        void run() throws IOException;
    }

    final Files files;
    final List<Loop> loops = new ArrayList<>();
    Socket toLeader;
    int mostLongReads;
    int mostSocketsInABurst;
    int socketsInThisBurst;
    private int longReads;

    private final World world;
    private final Settings settings;
    private final Surroundings around;
    private final List<Socket> sockets = new ArrayList<>();

    private ServingRole role;
    private boolean looking = true;
    private boolean serves;
    private boolean burstQueued;
    private long timerAt = Long.MAX_VALUE;
    private int rolesEnded;

    Server(World world, Settings settings) {
        this.world = world;
        this.settings = settings;
        this.files = new Files(settings);
        this.around = new Surroundings(settings, this, files, files.counters);
    }

    void lead(Mandate mandate) {
        looking = false;
        files.serving = start -> new LeaderStore.Serving(files.configurations(), new SlowLog(start), openLanes(true));
        role = new Leading(around, diskOf(files), files.past(nanos(), mandate), () -> serves = true);
        wake();
    }

    void follow(Server leader) {
        looking = false;
        Socket socket = Socket.connect(world, this, leader);
        toLeader = socket;
        sockets.add(socket);
        leader.sockets.add(socket.other());
        socket.other().deliverTo(leader.leading().connected(socket.other()));
        Joining joining = assertDoesNotThrow(() ->
                new Joining(around, files, new Seat(leader.id(), !World.VOTERS.contains(id()), false), socket::send));
        socket.deliverTo(new Link.Receiver() {
            @Override
            public void receive(Packet packet) throws IOException {
                joining.receive(packet);
                socket.flush();
                if (joining.result().isPresent()) {
                    startFollowing(joining.result().get(), socket);
                }
            }

            @Override
            public void closed(String reason) {
                throw new StepDown(reason);
            }
        });
        joining.start();
        socket.flush();
    }

    private void startFollowing(Synced synced, Socket socket) throws IOException {
        SlowLog log = new SlowLog(Math.max(synced.epochStart(), files.counters.lastZxid()));
        Following.Parts parts = new Following.Parts(socket, log, openLanes(false), Observers.NONE);
        Following following = new Following(around, diskOf(files), synced, parts, () -> serves = true);
        role = following;
        socket.deliverTo(following);
        wake();
    }

    private Lanes openLanes(boolean leads) {
        loops.add(new Loop(
                world, this, Lane.HOME, new ReadGate(settings.mode().reads(), leads, files.counters.lastZxid())));
        loops.add(new Loop(world, this, 1, new ReadGate(settings.mode().reads(), false, files.counters.lastZxid())));
        return new Lanes(loops.get(0).lane, loops.get(1), files.counters::version);
    }

    void step(Step step) {
        try {
            step.run();
        } catch (StepDown e) {
            end(e.getMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the role. Its log is kept, as after a kill. */
    void end(String reason) {
        info("leaves its role: " + reason);
        rolesEnded++;
        role = null;
        looking = true;
        serves = false;
        burstQueued = false;
        timerAt = Long.MAX_VALUE;
        sockets.forEach(socket -> socket.close(reason));
        sockets.clear();
        loops.forEach(Loop::close);
        loops.clear();
        files.reload();
    }

    /** For the present role only. */
    private Runnable inThisRole(Step step) {
        int asked = rolesEnded;
        return () -> {
            if (asked == rolesEnded && role != null) {
                step(step);
            }
        };
    }

    private <S extends Store> Disk<S> diskOf(S store) {
        return new Disk<>() {
            private long busyUntil;

            @Override
            public <T> void inOrder(Job<S, T> job, Consumer<T> then) {
                busyUntil = Math.max(busyUntil, nanos()) + 1000L * world.random.nextInt(3000);
                world.at(busyUntil, inThisRole(() -> then.accept(job.run(store))));
            }

            @Override
            public <T> void aside(Job<S, T> job, Consumer<T> then) {
                mostLongReads = Math.max(mostLongReads, ++longReads);
                world.within(3000, inThisRole(() -> {
                    longReads--;
                    then.accept(job.run(store));
                }));
            }
        };
    }

    private void burst() throws IOException {
        socketsInThisBurst = 0;
        role.burst();
        mostSocketsInABurst = Math.max(mostSocketsInABurst, socketsInThisBurst);
    }

    @Override
    public void wake() {
        if (!burstQueued && role != null) {
            burstQueued = true;
            world.within(50, inThisRole(() -> {
                burstQueued = false;
                burst();
            }));
        }
    }

    @Override
    public void wakeBy(long time) {
        if (time < timerAt) {
            timerAt = time;
            world.at(time, inThisRole(() -> {
                if (timerAt == time) {
                    timerAt = Long.MAX_VALUE;
                    burst();
                }
            }));
        }
    }

    @Override
    public void submit(Submission submission) {
        role.submit(submission);
    }

    @Override
    public void needs(int lane, Question question, long demand) {
        if (role != null) {
            role.needs(lane, question, demand);
        }
    }

    @Override
    public long nanos() {
        return world.now();
    }

    @Override
    public long wallMillis() {
        return world.now() / 1_000_000;
    }

    @Override
    public long random() {
        return world.random.nextLong();
    }

    @Override
    public void info(String line) {
        world.story.add(world.now() / 1000 + " us, server " + id() + ": " + line);
    }

    @Override
    public void warn(String line) {
        info(line);
    }

    long id() {
        return settings.id();
    }

    Leading leading() {
        return (Leading) role;
    }

    boolean isLooking() {
        return looking;
    }

    boolean serves() {
        return serves;
    }

    void refuseClients(boolean refuses) {
        serves = !refuses;
    }

    int rolesEnded() {
        return rolesEnded;
    }

    /** Each flush and each write of the marker takes up to a few milliseconds. */
    private final class SlowLog implements Log {
        private long kept;
        private long persisted;
        private boolean flushing;
        private boolean writingMarker;

        SlowLog(long onDisk) {
            kept = onDisk;
            persisted = onDisk;
        }

        @Override
        public void append(Entry entry) {
            files.log.add(entry);
            kept = entry.zxid();
        }

        @Override
        public void flush(long appended, long wanted) {
            if (!flushing && appended > persisted) {
                flushing = true;
                world.within(wanted > persisted ? 3000 : 20_000, inThisRole(() -> {
                    flushing = false;
                    persisted = appended;
                    wake();
                }));
            }
        }

        @Override
        public void writeMarker(Marker.Write write) {
            writingMarker = true;
            world.within(3000, inThisRole(() -> {
                writingMarker = false;
                wake();
            }));
        }

        @Override
        public long keptZxid() {
            return kept;
        }

        @Override
        public long persistedZxid() {
            return persisted;
        }

        @Override
        public boolean isWritingMarker() {
            return writingMarker;
        }

        @Override
        public long unforcedBytes() {
            return 0;
        }

        @Override
        public boolean isFull() {
            return false;
        }

        @Override
        public void keep() {}

        @Override
        public void vouchFor(long zxid) {}

        @Override
        public boolean snapshotIfDue() {
            return false;
        }

        @Override
        public void roll() {}

        @Override
        public boolean needsSnapshot() {
            return false;
        }
    }
}
