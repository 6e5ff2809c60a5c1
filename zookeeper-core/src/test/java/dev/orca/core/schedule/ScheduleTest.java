package dev.orca.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.LeaseTimes;
import dev.orca.cad.Mode;
import dev.orca.core.lead.Mandate;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The core as it ships, with no thread, socket, file or clock under it. Every read of every schedule is checked. */
class ScheduleTest {
    private static final long ROOMY_WINDOW = 1 << 20;

    private World world;
    private Clients clients;
    private Server leader;

    private void start(long seed, Mode mode, long windowBytes) {
        world = new World(seed, mode, windowBytes);
        clients = new Clients(world, mode);
        leader = world.elect(world.server(3), Mandate.ELECTED);
        write(100);
    }

    private void write(int count) {
        int target = clients.acknowledged + count;
        world.runUntil(count + " more writes", () -> clients.acknowledged >= target);
    }

    /** Lets the writes under way end, so that none waits on a server that is about to fail. */
    private void whileClientsRest(Runnable fault) {
        clients.resting = true;
        world.runFor(Duration.ofMillis(100));
        fault.run();
        clients.resting = false;
    }

    private void assertAllAgree() {
        clients.resting = true;
        world.runFor(Duration.ofSeconds(1));
        for (Server server : world.servers) {
            assertThat(server.files.counters.version()).isEqualTo(leader.files.counters.version());
            clients.assertNothingLost(server);
        }
    }

    private void rejoin(Server follower) {
        follower.follow(leader);
        world.runUntil("the follower's return", follower::serves);
    }

    private void aDayOfFaults(long seed, Mode mode) {
        start(seed, mode, ROOMY_WINDOW);
        Server follower = world.server(1);

        whileClientsRest(() -> follower.end("killed"));
        write(30);
        rejoin(follower);
        write(30);

        leader.end("killed");
        world.runUntil("the followers' notice", () -> world.servers.stream().allMatch(Server::isLooking));
        clients.giveUpWaiting();
        Server furthest = Stream.of(world.server(1), world.server(2))
                .max(Comparator.comparingLong(server -> server.files.lastLoggedZxid()))
                .orElseThrow();
        Server old = leader;
        leader = world.elect(furthest, Mandate.ELECTED, old);
        write(30);
        rejoin(old);
        write(30);
        assertAllAgree();
    }

    @Property(seed = "1", tries = 30)
    void readsNeverGoBackWhileServersFailAndReturn(@ForAll long seed, @ForAll boolean early) {
        aDayOfFaults(seed, early ? Mode.CAD : Mode.LINEARIZABLE);

        assertThat(clients.readsThatWaited).isPositive();
    }

    @Example
    void aSeedReplaysExactly() {
        aDayOfFaults(7, Mode.LINEARIZABLE);
        List<String> first = world.story;
        aDayOfFaults(7, Mode.LINEARIZABLE);
        List<String> second = world.story;
        aDayOfFaults(8, Mode.LINEARIZABLE);

        assertThat(second).isEqualTo(first).isNotEqualTo(world.story);
    }

    @Property(seed = "2", tries = 10)
    void aFollowerThatFallsOutOfTheWindowGoesOnFromTheLog(@ForAll long seed) {
        start(seed, Mode.LINEARIZABLE, 2000);
        Server laggard = world.server(1);

        whileClientsRest(() -> {
            laggard.toLeader.other().stall(true);
            laggard.refuseClients(true);
        });
        write(300);
        laggard.toLeader.other().stall(false);
        laggard.refuseClients(false);
        write(100);

        assertAllAgree();
        assertThat(leader.files.readsFromLog).isPositive();
        assertThat(laggard.rolesEnded()).isZero();
    }

    @Property(seed = "3", tries = 10)
    void aSteadyLoadCannotStarveASyncBySnapshot(@ForAll long seed) {
        start(seed, Mode.LINEARIZABLE, 0);
        Server joiner = world.server(1);
        whileClientsRest(() -> joiner.end("killed"));
        write(30);
        leader.files.purge();

        rejoin(joiner);

        write(30);
        assertAllAgree();
        assertThat(joiner.files.snapshotsTaken).isOne();
        assertThat(joiner.rolesEnded()).isOne();
    }

    @Property(seed = "4", tries = 20)
    void aChosenSuccessorTakesOverWithoutWaitingForALease(@ForAll long seed, @ForAll boolean first) {
        start(seed, Mode.LINEARIZABLE, ROOMY_WINDOW);
        Server chosen = world.server(first ? 1 : 2);
        Server old = leader;
        long began = world.now();

        assertThat(old.leading().handOverTo(chosen.id())).isTrue();
        world.runUntil("the farewell", () -> world.servers.stream().allMatch(Server::isLooking));
        assertThat(world.servers)
                .allSatisfy(
                        server -> assertThat(server.files.farewell.orElseThrow().successor())
                                .hasValue(chosen.id()));
        clients.giveUpWaiting();
        leader = world.elect(chosen, Mandate.APPOINTED, old);
        write(5);

        assertThat(Duration.ofNanos(world.now() - began))
                .isLessThan(LeaseTimes.DEFAULT.lease().dividedBy(2));
        rejoin(old);
        assertAllAgree();
    }

    @Example
    void aMassExpiryLetsClientsWriteInBetween() {
        start(6, Mode.LINEARIZABLE, ROOMY_WINDOW);
        Counters counters = leader.files.counters;
        long gone = 99;
        for (int count = 1; count <= 1000; count++) {
            leader.leading().submitOwn(counters.new Setting(gone, 0, count) {
                @Override
                public boolean closesSession() {
                    return true;
                }
            });
        }

        write(10);

        assertThat(leader.loops.get(0).valueOf(gone)).isBetween(1L, 999L);
        world.runUntil("the last expiry", () -> leader.loops.get(0).valueOf(gone) == 1000);
        assertAllAgree();
    }

    @Example
    void thereIsNoHandoverUnlessTheOthersAreAQuorum() {
        start(5, Mode.LINEARIZABLE, ROOMY_WINDOW);
        whileClientsRest(() -> world.server(1).end("killed"));
        write(10);

        assertThat(leader.leading().handOverTo(2)).isFalse();

        write(10);
        assertThat(leader.rolesEnded()).isZero();
    }
}
