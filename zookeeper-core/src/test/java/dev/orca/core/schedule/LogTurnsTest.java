package dev.orca.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.core.lead.Mandate;
import java.time.Duration;
import net.jqwik.api.Example;

/** Observers return and need the leader's log. All but the last hang during their syncs. */
class LogTurnsTest {
    private static final int WRITES = 200;

    @Example
    void aHungSyncSmallerThanTheWindowHoldsNoOtherUp() {
        assertThat(waitBehind(1, 1 << 20)).isLessThan(Duration.ofSeconds(1));
    }

    @Example
    void aHungSyncLargerThanTheWindowHoldsNoOtherUp() {
        assertThat(waitBehind(1, 2000)).isLessThan(Duration.ofSeconds(1));
    }

    @Example
    void hungSyncsThatHaveEveryTurnLoseOne() {
        assertThat(waitBehind(4, 2000)).isBetween(Duration.ofSeconds(10), Duration.ofSeconds(13));
    }

    private static Duration waitBehind(int hungCount, long windowBytes) {
        World world = new World(1, Mode.LINEARIZABLE, windowBytes, hungCount + 1);
        Server leader = world.elect(world.server(3), Mandate.ELECTED);
        world.runFor(Duration.ofMillis(500));
        world.observers().forEach(observer -> observer.end("killed"));
        long last = leader.files.counters.lastZxid() + WRITES;
        for (int i = 1; i <= WRITES; i++) {
            leader.leading().submitOwn(leader.files.counters.new Setting(1, 0, i));
        }
        world.runUntil("the commits", () -> leader.files.counters.lastZxid() == last);

        for (Server hung : world.observers().subList(0, hungCount)) {
            int before = world.story.size();
            hung.follow(leader);
            world.runUntil(
                    "its sync",
                    () -> world.story.stream()
                            .skip(before)
                            .anyMatch(line -> line.contains("Syncing server " + hung.id())));
            hung.toLeader.other().stall(true);
        }

        Server healthy = world.observers().get(hungCount);
        long start = world.now();
        healthy.follow(leader);
        world.runUntil("the end of the other's sync", () -> healthy.serves() || healthy.isLooking());
        return Duration.ofNanos(world.now() - start);
    }
}
