package dev.orca.server.lead;

import dev.orca.cad.Coordinator;
import dev.orca.cad.Roster;
import dev.orca.server.engine.Proposal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The leader's learners: at most one feed for each server. Guarded by the engine. */
final class Learners {
    private static final Logger LOG = LoggerFactory.getLogger(Learners.class);

    private final Map<Long, Feed> feeds = new HashMap<>();
    private final long maxQueuedBytes;
    private final LongConsumer onLeft;

    /** @param onLeft must forget the server's acknowledgements */
    Learners(long maxQueuedBytes, LongConsumer onLeft) {
        this.maxQueuedBytes = maxQueuedBytes;
        this.onLeft = onLeft;
    }

    /** Replaces the server's earlier feed, whose socket may linger half open. */
    void add(Feed feed) {
        Feed earlier = feeds.get(feed.server());
        if (earlier != null) {
            remove(earlier);
            earlier.close("it has connected again");
        }
        feeds.put(feed.server(), feed);
    }

    void remove(Feed feed) {
        if (feeds.remove(feed.server(), feed)) {
            onLeft.accept(feed.server());
        }
    }

    boolean isCurrent(Feed feed) {
        return feed.equals(feeds.get(feed.server()));
    }

    void propose(Proposal proposal) {
        for (Feed feed : feeds.values()) {
            feed.add(proposal);
        }
    }

    void pump(Coordinator coordinator, Roster roster, long now) {
        // Over a copy, since a failed write closes its link on this very thread.
        for (Feed feed : all()) {
            feed.pump(coordinator, roster, now);
            if (feed.queuedBytes() > maxQueuedBytes) {
                LOG.warn("Disconnecting server {}: it is over {} bytes behind", feed.server(), maxQueuedBytes);
                remove(feed);
                feed.close("it fell too far behind");
            }
        }
    }

    List<Feed> all() {
        return new ArrayList<>(feeds.values());
    }
}
