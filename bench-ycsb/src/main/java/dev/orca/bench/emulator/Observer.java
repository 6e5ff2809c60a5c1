package dev.orca.bench.emulator;

import dev.orca.core.Log;
import dev.orca.core.Surroundings;
import dev.orca.core.follow.Following;
import dev.orca.core.follow.Joining;
import dev.orca.core.follow.LearnerStore;
import dev.orca.core.follow.Observers;
import dev.orca.core.follow.Seat;
import dev.orca.core.follow.Synced;
import dev.orca.core.repair.Divergence;
import dev.orca.core.wire.Packet;
import dev.orca.server.engine.Chores;
import dev.orca.server.engine.Engine;
import dev.orca.server.link.Handshake;
import dev.orca.server.link.SocketLink;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One emulated observer. As on a server, a thread of its own finds the leader and syncs, and an event loop then runs the core. */
final class Observer {
    /** ZooKeeper's {@code observer.election.DelayMs}. */
    private static final int MAX_DELAY_MS = 200;

    private static final long POLL_MS = 1000;

    private final long id;
    private final Venue venue;
    private final EventLoop loop;
    private final Register register;
    private final Residents residents;
    private final HollowTree tree;
    private final HollowSelf self;
    private final Canvass canvass;
    private final Thread thread;
    private volatile CountDownLatch outage = new CountDownLatch(0);
    private volatile @Nullable Engine engine;
    private volatile @Nullable Callers callers;
    private volatile int wantedSessions;
    private volatile String lastTrouble = "";

    Observer(long id, Venue venue, EventLoop loop, Register register) {
        this.id = id;
        this.venue = venue;
        this.loop = loop;
        this.register = register;
        this.residents = new Residents(id);
        this.tree = new HollowTree(register, residents);
        this.self = new HollowSelf(venue.mode());
        this.canvass = new Canvass(venue, id);
        this.thread = new DefaultThreadFactory("observer-" + id, true).newThread(this::live);
    }

    void start() {
        thread.start();
    }

    private void live() {
        try (canvass) {
            while (true) {
                if (outage.getCount() > 0) {
                    canvass.close();
                    outage.await();
                }
                observe(canvass.findLeader());
                Thread.sleep(ThreadLocalRandom.current().nextInt(MAX_DELAY_MS));
            }
        } catch (InterruptedException stopped) {
            lastTrouble = "it was stopped";
        }
    }

    private void observe(Canvass.Outcome elected) throws InterruptedException {
        Engine role = new Engine(loop, cause -> lastTrouble = cause.toString());
        engine = role;
        Venue.Voter follower =
                elected.followers().get((int) (id % elected.followers().size()));
        try (SocketChannel channel = SocketChannel.open()) {
            channel.socket().setTcpNoDelay(true);
            channel.socket().setSoTimeout(venue.initMillis());
            channel.socket().connect(follower.master().orElse(elected.leader().quorum()), venue.initMillis());
            Handshake connection = new Handshake(
                    channel.socket(), new BufferedInputStream(channel.socket().getInputStream()));
            Surroundings around = new Surroundings(venue.settingsOf(id), role, self, tree);
            HollowFiles files = new HollowFiles(self, tree, venue.configuration(), connection.in());
            Synced synced = sync(around, files, new Seat(elected.leader().id(), true, venue.hasMasters()), connection);
            SocketLink link = connection.toLink(role);
            try {
                follow(role, around, files, synced, link);
            } finally {
                link.close("its role has ended");
                loop.submit(() -> {}).awaitUninterruptibly();
            }
        } catch (IOException e) {
            lastTrouble = e.toString();
        } finally {
            role.stop();
        }
    }

    private static Synced sync(Surroundings around, HollowFiles files, Seat seat, Handshake connection)
            throws IOException {
        ArrayDeque<Packet> output = new ArrayDeque<>();
        Joining joining = new Joining(around, files, seat, output::add);
        joining.start();
        while (joining.result().isEmpty()) {
            while (!output.isEmpty()) {
                connection.write(output.remove());
                connection.flush();
            }
            joining.receive(connection.read());
        }
        return joining.result().get();
    }

    private void follow(Engine role, Surroundings around, HollowFiles files, Synced synced, SocketLink link)
            throws IOException, InterruptedException {
        Chores chores = new Chores(role);
        Callers clients = new Callers(role, synced.mode(venue.mode()).reads(), tree, residents, register);
        Log log = new HollowLog(Math.max(synced.epochStart(), tree.lastZxid()));
        CompletableFuture<Boolean> serves = new CompletableFuture<>();
        Following following = new Following(
                around,
                chores.<LearnerStore>diskOf(files),
                synced,
                new Following.Parts(link, log, clients.lanes(), Observers.NONE),
                () -> serves.complete(true));
        var unused = serves.thenRun(() -> role.post(() -> {
            clients.admit(following);
            clients.openSessions(wantedSessions);
        }));
        callers = clients;
        role.post(() -> link.start(following));
        role.start(following::burst);

        long period = Divergence.INTERVAL
                .multipliedBy(Divergence.observersRounds(venue.memberCount()))
                .toNanos();
        long compareAt = System.nanoTime() + ThreadLocalRandom.current().nextLong(period);
        while (!role.stopped()) {
            chores.doNext(Math.min(POLL_MS, TimeUnit.NANOSECONDS.toMillis(compareAt - System.nanoTime()) + 1));
            if (System.nanoTime() - compareAt >= 0) {
                compareAt += period;
                if (venue.orca()) {
                    canvass.askForDigests();
                }
            }
        }
    }

    private void tell(Consumer<Callers> event) {
        Callers current = callers;
        if (current != null) {
            current.post(() -> event.accept(current));
        }
    }

    /** That many more. */
    void openSessions(int count) {
        int total = residents.opened() + count;
        wantedSessions = total;
        tell(clients -> clients.openSessions(total));
    }

    void read() {
        tell(Callers::read);
    }

    void loseClients() {
        tell(clients -> residents.vanish());
    }

    /** Closes all its connections, and makes none until the latch opens. */
    void cutOff(CountDownLatch until) {
        outage = until;
        Optional.ofNullable(engine).ifPresent(Engine::stop);
    }

    /** Whether it serves, has every value so far, and owes no client an answer. */
    boolean isSettled(long value) {
        Callers current = callers;
        return current != null
                && current.areAllAnswered()
                && tree.value() >= value
                && residents.opened() >= wantedSessions;
    }

    Residents residents() {
        return residents;
    }

    EventLoop loop() {
        return loop;
    }

    String lastTrouble() {
        return lastTrouble;
    }

    void stop() {
        thread.interrupt();
    }

    void awaitStop() throws InterruptedException {
        thread.join();
    }
}
