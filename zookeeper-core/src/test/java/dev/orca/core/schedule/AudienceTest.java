package dev.orca.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.core.lead.Mandate;
import dev.orca.core.wire.SessionPackets;
import java.time.Duration;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** A leader among more observers than one burst serves. */
class AudienceTest {
    private static final int OBSERVERS = 100;

    private World world;
    private Server leader;
    private long value;

    private void start(long seed, Mode mode, long windowBytes) {
        world = new World(seed, mode, windowBytes, OBSERVERS);
        leader = world.elect(world.server(3), Mandate.ELECTED);
        world.runFor(Duration.ofMillis(500));
    }

    private void write(int count) {
        long last = leader.files.counters.lastZxid() + count;
        for (int i = 0; i < count; i++) {
            leader.leading().submitOwn(leader.files.counters.new Setting(1, 0, ++value));
        }
        world.runUntil("the commits", () -> leader.files.counters.lastZxid() == last);
    }

    private void assertAllAgreeWithin(Duration time) {
        world.runFor(time);
        assertThat(world.servers).allSatisfy(server -> {
            assertThat(server.files.counters.version()).isEqualTo(leader.files.counters.version());
            assertThat(server.serves()).isTrue();
        });
    }

    private long packetsToObservers() {
        return world.observers().stream()
                .mapToLong(observer -> observer.toLeader.receivedBytes())
                .sum();
    }

    @Property(seed = "1", tries = 6)
    void readsNeverGoBackAndNoneIsLeftWaiting(@ForAll long seed, @ForAll boolean early) {
        Mode mode = early ? Mode.CAD : Mode.LINEARIZABLE;
        start(seed, mode, 1 << 20);
        Clients clients = new Clients(world, mode);

        world.runUntil("the writes", () -> clients.acknowledged >= 200);
        clients.resting = true;

        assertAllAgreeWithin(Duration.ofMillis(40));
        assertThat(clients.unansweredReads).isZero();
    }

    @Example
    void anIdleObserverGetsOnlyZooKeepersPings() {
        start(1, Mode.LINEARIZABLE, 1 << 20);
        long before = packetsToObservers();

        world.runFor(Duration.ofSeconds(10));

        assertThat(packetsToObservers() - before).isBetween(9L * OBSERVERS, 11L * OBSERVERS);
    }

    @Example
    void aCommitReachesAllAndNoBurstServesThemAll() {
        start(1, Mode.LINEARIZABLE, 1 << 20);
        leader.mostSocketsInABurst = 0;

        write(1);

        assertAllAgreeWithin(Duration.ofMillis(5));
        assertThat(leader.mostSocketsInABurst).isBetween(10, OBSERVERS / 2);
    }

    @Property(seed = "2", tries = 3)
    void thoseThatFallOutOfTheWindowTakeTurnsAtTheLog(@ForAll long seed) {
        start(seed, Mode.LINEARIZABLE, 2000);
        world.observers().forEach(observer -> observer.toLeader.other().stall(true));
        write(200);

        world.observers().forEach(observer -> observer.toLeader.other().stall(false));

        assertAllAgreeWithin(Duration.ofSeconds(2));
        assertThat(leader.mostLongReads).isBetween(1, 4);
    }

    @Property(seed = "3", tries = 3)
    void thoseThatReturnTakeTurnsAtTheLog(@ForAll long seed) {
        start(seed, Mode.LINEARIZABLE, 2000);
        world.observers().forEach(observer -> observer.end("killed"));
        write(200);

        world.observers().forEach(observer -> observer.follow(leader));

        assertAllAgreeWithin(Duration.ofSeconds(2));
        assertThat(leader.mostLongReads).isBetween(1, 4);
    }

    @Example
    void aFloodOfPacketsIsSpreadOverBursts() {
        start(1, Mode.LINEARIZABLE, 1 << 20);
        long before = packetsToObservers();

        for (Server observer : world.observers()) {
            for (int session = 0; session < 200; session++) {
                observer.toLeader.send(SessionPackets.resume(0, new SessionPackets.Renewal(session, 1000)));
            }
        }
        world.observers().forEach(observer -> observer.toLeader.deliver());

        assertThat(leader.files.counters.sessionsMoved).isBetween(1, 1000);
        world.runFor(Duration.ofMillis(20));
        assertThat(packetsToObservers() - before).isGreaterThanOrEqualTo(200L * OBSERVERS);
    }

    @Example
    void allHaveTheLastCommitBeforeTheFarewell() {
        start(1, Mode.LINEARIZABLE, 1 << 20);
        write(1);
        write(1);
        Counters.Values last = leader.files.counters.version();

        leader.step(leader.leading()::leave);

        world.runUntil("the farewells", () -> world.servers.stream().allMatch(Server::isLooking));
        assertThat(world.observers()).allSatisfy(observer -> {
            assertThat(observer.files.farewell).isPresent();
            assertThat(observer.files.counters.version()).isEqualTo(last);
        });
    }
}
