package dev.orca.compat;

import static dev.orca.compat.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;

/** Collects node events as text, such as {@code NodeCreated /a}. */
final class Events implements Watcher {
    private final List<String> seen = new CopyOnWriteArrayList<>();

    @Override
    public void process(WatchedEvent event) {
        if (event.getType() != Event.EventType.None) {
            seen.add(event.getType() + " " + event.getPath());
        }
    }

    /** Waits for exactly these events since the last call, in this order. */
    void expect(String... events) {
        eventually().untilAsserted(() -> assertThat(seen).hasSizeGreaterThanOrEqualTo(events.length));
        assertThat(seen).containsExactly(events);
        seen.clear();
    }
}
