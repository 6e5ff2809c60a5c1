package dev.orca.ensemble;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The state of each direction between two servers. The {@link Switchboard}'s lock guards it. */
final class Links {
    static final class Link {
        boolean blocked;
        long delayNanos;
        long deliveredBytes;
    }

    private final Map<List<Integer>, Link> links = new HashMap<>();

    Link between(int fromId, int toId) {
        return links.computeIfAbsent(List.of(fromId, toId), pair -> new Link());
    }

    void heal() {
        for (Link link : links.values()) {
            link.blocked = false;
            link.delayNanos = 0;
        }
    }
}
