package dev.orca.core.lead;

import dev.orca.core.Host;
import dev.orca.core.wire.Link;
import dev.orca.core.wire.Packet;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Spreads what observers send over bursts. A host reads every ready socket before it runs one, and after an outage that can
 * be a packet for each of a hundred thousand sessions. To the rest of the core, a packet that waits here is still on its way.
 */
final class ObserverInput {
    /** Between two bursts. A packet counts as one, and one more for each session that it could renew. */
    private static final int WORK_IN_A_ROUND = 512;

    /** A backlog gets a unit for each microsecond that went to other work, up to this, or long bursts would starve renewals. */
    private static final int MOST_WORK_IN_A_BURST = 16_384;

    private static final int BYTES_FOR_A_UNIT = 12;

    private record Backlog(Link link, Consumer<Packet> handler, ArrayDeque<Packet> packets) {}

    private final Host host;

    /** Each link is paused while it is here, so it brings no more than one read's worth. */
    private final Map<Link, Backlog> backlogs = new LinkedHashMap<>();

    private int workLeft = WORK_IN_A_ROUND;
    private long waitingSince;

    ObserverInput(Host host) {
        this.host = host;
    }

    /** @param mayWait no commit depends on its sender */
    void receive(Link link, Packet packet, boolean mayWait, Consumer<Packet> handler) {
        if (backlogs.containsKey(link) || (mayWait && workLeft <= 0)) {
            waitingSince = backlogs.isEmpty() ? host.nanos() : waitingSince;
            link.pause(true);
            backlogs.computeIfAbsent(link, from -> new Backlog(link, handler, new ArrayDeque<>()))
                    .packets()
                    .add(packet);
        } else {
            handle(packet, handler);
        }
    }

    private void handle(Packet packet, Consumer<Packet> handler) {
        workLeft -= 1 + (packet.type() == Packet.PING ? packet.dataBytes() / BYTES_FOR_A_UNIT : 0);
        handler.accept(packet);
    }

    /** Call it at the start of each burst. */
    void handleWaiting() {
        long waitedMicros = backlogs.isEmpty() ? 0 : (host.nanos() - waitingSince) / 1000;
        workLeft = (int) Math.min(MOST_WORK_IN_A_BURST, Math.max(WORK_IN_A_ROUND, waitedMicros));
        while (workLeft > 0 && !backlogs.isEmpty()) {
            Backlog next = backlogs.values().iterator().next();
            while (workLeft > 0 && !next.packets().isEmpty()) {
                handle(next.packets().remove(), next.handler());
            }
            backlogs.remove(next.link());
            if (next.packets().isEmpty()) {
                next.link().pause(false);
            } else {
                backlogs.put(next.link(), next);
            }
        }
        // So that a lone request need not queue behind the backlogs.
        workLeft = WORK_IN_A_ROUND;
        if (!backlogs.isEmpty()) {
            waitingSince = host.nanos();
            host.wakeBy(waitingSince);
        }
    }
}
