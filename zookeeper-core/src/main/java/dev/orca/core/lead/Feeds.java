package dev.orca.core.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Feeding;
import dev.orca.cad.Roster;
import dev.orca.core.Disk;
import dev.orca.core.Host;
import dev.orca.core.Proposal;
import dev.orca.core.Settings;
import dev.orca.core.Surroundings;
import dev.orca.core.wire.Link;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The window, and at most one feed from it for each server. */
final class Feeds {
    private final Host host;
    private final Disk<LeaderStore> disk;
    private final Settings settings;
    private final Window window;

    /** Replaced on each change, so that one can be dropped while all are visited. */
    private List<Feed> feeds = List.of();

    private long lastReconfig;

    Feeds(Surroundings around, Disk<LeaderStore> disk, long lastLogged) {
        this.window = new Window(lastLogged);
        this.settings = around.settings();
        this.host = around.host();
        this.disk = disk;
    }

    /**
     * Joins a learner to the stream after an applied zxid. Its earlier feed is dropped, whose socket may linger half open.
     *
     * @param onDrop must end its connection, and call {@link #remove}
     */
    Feed open(Introduction learner, Link link, long applied, Consumer<String> onDrop) {
        for (Feed earlier : feeds) {
            if (earlier.server() == learner.server()) {
                earlier.drop("it has connected again");
            }
        }
        Feed feed = new Feed(learner, link, window, new Cursor(window, disk, host, applied, onDrop), host, onDrop);
        feeds = Stream.concat(feeds.stream(), Stream.of(feed)).toList();
        return feed;
    }

    void remove(Feed feed) {
        feeds = feeds.stream().filter(other -> !other.equals(feed)).toList();
    }

    boolean contains(Feed feed) {
        return feeds.contains(feed);
    }

    List<Feed> all() {
        return feeds;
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
        for (Feed feed : feeds) {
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

    void pump(Coordinator coordinator, Roster roster, long now) {
        for (Feed feed : feeds) {
            if (feed.isLive()) {
                feed.pump(coordinator, roster, now);
            }
        }
    }

    /**
     * @param settled all through this zxid is applied and durable
     * @param floor a witness that is away will need what follows it, and this server's log may hang
     */
    void trim(long settled, long floor) {
        long needless = floor;
        for (Feed feed : feeds) {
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
        for (Feed feed : feeds) {
            if (feed.cursor().zxid() < reconfig) {
                feed.drop("it fell too far behind a reconfig");
            }
        }
    }
}
