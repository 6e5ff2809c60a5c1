package dev.orca.core.schedule;

import dev.orca.cad.LeaseTimes;
import dev.orca.cad.Mode;
import dev.orca.core.Settings;
import dev.orca.core.lead.Mandate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Three voters and any observers in one thread, on a clock that jumps from event to event. The seed decides every delay. */
final class World {
    static final Set<Long> VOTERS = Set.of(1L, 2L, 3L);

    private record Event(long at, long order, Runnable action) {}

    final Random random;
    final List<String> story = new ArrayList<>();
    final List<Server> servers = new ArrayList<>();

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private long now = 1;
    private long order;

    World(long seed, Mode mode, long windowBytes) {
        this(seed, mode, windowBytes, 0);
    }

    World(long seed, Mode mode, long windowBytes, int observers) {
        random = new Random(seed);
        for (long id = 1; id <= VOTERS.size() + observers; id++) {
            Settings settings =
                    new Settings(id, mode, LeaseTimes.DEFAULT, Duration.ofSeconds(2), 10, 5, 1 << 20, windowBytes);
            servers.add(new Server(this, settings));
        }
    }

    long now() {
        return now;
    }

    void at(long time, Runnable action) {
        events.add(new Event(Math.max(now, time), order++, action));
    }

    void within(int micros, Runnable action) {
        at(now + 1000L * random.nextInt(micros), action);
    }

    void runUntil(String what, BooleanSupplier condition) {
        long deadline = now + Duration.ofSeconds(30).toNanos();
        while (!condition.getAsBoolean()) {
            Event next = events.poll();
            if (next == null || next.at() > deadline) {
                throw new AssertionError("never came: " + what + "\n" + String.join("\n", story));
            }
            now = next.at();
            next.action().run();
        }
    }

    void runFor(Duration time) {
        long end = now + time.toNanos();
        at(end, () -> {});
        runUntil("the end of a wait", () -> now >= end);
    }

    /** Stands in for ZooKeeper's election, among the servers that have no role. */
    Server elect(Server leader, Mandate mandate, Server... absent) {
        leader.lead(mandate);
        List<Server> others = servers.stream()
                .filter(server -> server.isLooking() && !List.of(absent).contains(server))
                .toList();
        others.forEach(server -> server.follow(leader));
        runUntil(
                "a leader that serves", () -> leader.serves() && others.stream().allMatch(Server::serves));
        return leader;
    }

    List<Server> observers() {
        return servers.subList(VOTERS.size(), servers.size());
    }

    Server server(long id) {
        return servers.get((int) id - 1);
    }
}
