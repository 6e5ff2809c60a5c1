package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Feeding;
import dev.orca.cad.Roster;
import dev.orca.core.Configurations;
import dev.orca.core.Disk;
import dev.orca.core.Host;
import dev.orca.core.Proposal;
import dev.orca.core.Settings;
import dev.orca.core.Surroundings;
import dev.orca.core.wire.Link;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The window, and at most one feed from it for each server. */
final class Feeds {
    /** Then the voters and the clients get the thread. */
    private static final int OBSERVERS_IN_A_BURST = 8;

    private final Host host;
    private final LogReads log;
    private final Settings settings;
    private final Window window;

    private final Map<Long, Feed> byServer = new LinkedHashMap<>();
    private final Audience audience;

    /** The others, which each burst looks at. Replaced on each change, so that one can be dropped while all are visited. */
    private List<Feed> attended = List.of();

    private Set<Long> voters = Set.of();
    private int observersOpened;
    private long lastReconfig;

    Feeds(Surroundings around, Disk<LeaderStore> disk, Supplier<Configurations> configurations, long lastLogged) {
        this.window = new Window(lastLogged);
        this.settings = around.settings();
        this.host = around.host();
        this.log = new LogReads(around, disk, configurations);
        this.audience = new Audience(window, host);
    }

    void beginBurst() {
        observersOpened = 0;
    }

    /** Whether this learner's sync may start in this burst. If not, another burst follows. */
    boolean admitSync(Introduction learner) {
        boolean admitted = observersOpened < OBSERVERS_IN_A_BURST || !log.takesTurns(learner);
        if (!admitted) {
            host.wakeBy(host.nanos());
        }
        return admitted;
    }

    /**
     * Joins a learner to the stream after an applied zxid. Its earlier feed is dropped, whose socket may linger half open.
     *
     * @param onDrop must end its connection, and call {@link #remove}
     */
    Feed open(Introduction learner, Link link, long applied, Consumer<String> onDrop) {
        Feed earlier = byServer.get(learner.server());
        if (earlier != null) {
            earlier.drop("it has connected again");
        }
        Feed feed = new Feed(learner, link, window, new Cursor(learner, window, log, applied, onDrop), host, onDrop);
        byServer.put(feed.server(), feed);
        observersOpened += learner.observer() ? 1 : 0;
        attended = Stream.concat(attended.stream(), Stream.of(feed)).toList();
        return feed;
    }

    void remove(Feed feed) {
        byServer.remove(feed.server(), feed);
        attended = attended.stream().filter(other -> !other.equals(feed)).toList();
        audience.remove(feed);
        feed.cursor().close();
    }

    boolean contains(Feed feed) {
        return feed.equals(byServer.get(feed.server()));
    }

    List<Feed> all() {
        return List.copyOf(byServer.values());
    }

    /** Has the next burst look at this feed: it has packets to flush, or a client there waits. */
    void call(Feed feed) {
        audience.call(feed);
    }

    /** Whether the leader's own thread is why the audience falls behind, so that writes must slow down. */
    boolean isOverloaded() {
        return audience.outrunsTheThread() && window.bytes() > settings.windowBytes() / 2;
    }

    LogReads log() {
        return log;
    }

    Window.Slot propose(Proposal proposal) {
        Window.Slot slot = window.add(proposal);
        lastReconfig = slot.reconfig ? slot.zxid : lastReconfig;
        return slot;
    }

    /**
     * Call it before {@link #pump}, if the ensemble has witnesses or has had some.
     *
     * @param forVoters the floor, or none if no witness votes
     */
    void ration(Feeding feeding, long floor, long forVoters) {
        for (Feed feed : attended) {
            if (!feed.isLive()) {
                continue;
            }
            boolean fed = feeding.feeds(feed.server());
            if (!fed && feed.cursor().zxid() < lastReconfig && lastReconfig <= floor) {
                feed.drop("it would pass over a reconfig");
            } else {
                feed.ration().set(fed, feed.learner().isWitness() ? floor : forVoters, host.nanos(), settings);
            }
        }
    }

    /** @param leaving the leader is, so every learner must hear of everything before its farewell */
    void pump(Coordinator coordinator, Roster roster, boolean leaving, long now) {
        if (!audience.isEmpty()
                && (leaving || !voters.equals(coordinator.quorum().voters()))) {
            attended = all();
            attended.forEach(audience::remove);
        }
        voters = coordinator.quorum().voters();
        boolean moved = false;
        for (Feed feed : attended) {
            if (!feed.isLive()) {
                continue;
            }
            if (leaving || voters.contains(feed.server()) || feed.ration().listens()) {
                feed.pump(coordinator, roster, now);
            } else {
                audience.add(feed);
                moved = true;
            }
        }
        if (moved) {
            attended =
                    attended.stream().filter(feed -> !audience.contains(feed)).toList();
        }
        if (!audience.isEmpty()) {
            audience.pump(coordinator, roster, now);
        }
    }

    /**
     * @param settled all through this zxid is applied and durable
     * @param floor a witness that is away will need what follows it, and this server's log may hang
     */
    void trim(long settled, long floor) {
        long needless = Math.min(floor, audience.oldest());
        for (Feed feed : attended) {
            needless = Math.min(needless, feed.cursor().zxid());
        }
        for (Window.Slot oldest = window.oldest();
                oldest != null
                        && oldest.zxid <= settled
                        && (oldest.zxid <= needless || window.bytes() > settings.windowBytes());
                oldest = window.oldest()) {
            if (oldest.reconfig) {
                dropThoseBefore(oldest.zxid);
            }
            window.dropOldest();
        }
    }

    /** The log does not say who leads after a reconfig. */
    private void dropThoseBefore(long reconfig) {
        for (Feed feed : all()) {
            if (feed.cursor().zxid() < reconfig) {
                feed.drop("it fell too far behind a reconfig");
            }
        }
    }
}
