package dev.orca.core.lead;

import dev.orca.core.Connections;
import dev.orca.core.Host;
import dev.orca.core.wire.Packet;
import dev.orca.core.wire.SessionPackets;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What comes before a {@link Handover}: every server that understands one puts its clients' new requests off, while the
 * leader still commits those in flight. A connection with nothing in flight can be carried into the next epoch with no
 * question of what became of its writes.
 */
final class Hush {
    private static final long PATIENCE_NANOS =
            Connections.QUIET_WITHIN.plus(Duration.ofMillis(50)).toNanos();

    private final Epoch epoch;
    private final Host host;
    private final OptionalLong wanted;
    private final long deadline;
    private final List<Feed> asked;

    /** The sessions of each server's quiet connections. */
    private final Map<Feed, List<Long>> quiet = new LinkedHashMap<>();

    private @Nullable List<Long> quietHere;

    /** @param wanted empty for whichever server is furthest */
    Hush(Epoch epoch, OptionalLong wanted) {
        this.epoch = epoch;
        this.host = epoch.around().host();
        this.wanted = wanted;
        this.deadline = host.nanos() + PATIENCE_NANOS;
        this.asked = epoch.feeds().all().stream()
                .filter(feed -> feed.isLive()
                        && feed.learner().hello().takesHandover()
                        && !feed.learner().isWitness())
                .toList();
    }

    void begin() {
        asked.forEach(feed -> feed.sendNow(Packet.of(Packet.HOLD, 0)));
        epoch.around().self().connections().hold(sessions -> {
            quietHere = sessions;
            host.wake();
        });
    }

    void quiet(Feed feed, List<Long> sessions) {
        quiet.put(feed, sessions);
    }

    boolean isOver(long now) {
        host.wakeBy(deadline);
        return now >= deadline
                || (quietHere != null
                        && asked.stream()
                                .allMatch(feed -> quiet.containsKey(feed)
                                        || !epoch.feeds().contains(feed)));
    }

    OptionalLong wanted() {
        return wanted;
    }

    /**
     * Tells each server which connections to carry: not those whose sessions have moved away or ended. The next leader
     * will not know of such a move, so none may follow this.
     */
    void carry(SessionMoves moves, boolean allDurable, long epochNumber) {
        quiet.forEach((feed, sessions) -> {
            if (epoch.feeds().contains(feed)) {
                feed.send(SessionPackets.list(Packet.CARRY, moves.keep(sessions, feed)));
            }
        });
        if (quietHere != null && allDurable) {
            epoch.around().self().connections().carry(moves.keep(quietHere, null), epochNumber);
        }
    }
}
