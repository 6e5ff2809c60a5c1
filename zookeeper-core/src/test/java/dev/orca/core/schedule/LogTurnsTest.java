package dev.orca.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.core.lead.Mandate;
import java.time.Duration;
import net.jqwik.api.Example;

/** Two observers return and need the leader's log. The first hangs during its sync. */
class LogTurnsTest {
    private static final int WRITES = 200;

    @Example
    void aHungSyncSmallerThanTheWindowHoldsNoOtherUp() {
        assertThat(waitOfTheSecond(1 << 20)).isLessThan(Duration.ofSeconds(1));
    }

    @Example
    void aHungSyncLargerThanTheWindowHoldsNoOtherUp() {
        assertThat(waitOfTheSecond(2000)).isLessThan(Duration.ofSeconds(1));
    }

    private static Duration waitOfTheSecond(long windowBytes) {
        World world = new World(1, Mode.LINEARIZABLE, windowBytes, 2);
        Server leader = world.elect(world.server(3), Mandate.ELECTED);
        world.runFor(Duration.ofMillis(500));
        world.observers().forEach(observer -> observer.end("killed"));
        long last = leader.files.counters.lastZxid() + WRITES;
        for (int i = 1; i <= WRITES; i++) {
            leader.leading().submitOwn(leader.files.counters.new Setting(1, 0, i));
        }
        world.runUntil("the commits", () -> leader.files.counters.lastZxid() == last);

        Server hung = world.server(4);
        int before = world.story.size();
        hung.follow(leader);
        world.runUntil(
                "its sync",
                () -> world.story.stream().skip(before).anyMatch(line -> line.contains("Syncing server 4")));
        hung.toLeader.other().stall(true);

        Server healthy = world.server(5);
        long start = world.now();
        healthy.follow(leader);
        world.runUntil("the end of the other's sync", () -> healthy.serves() || healthy.isLooking());
        return Duration.ofNanos(world.now() - start);
    }
}
