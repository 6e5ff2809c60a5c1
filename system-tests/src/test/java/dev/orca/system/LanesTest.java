package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Clients on different loops of one server, each of which reads a version of its own. */
class LanesTest {
    private static final int LOOPS = 3;

    private static Cluster cluster;

    @BeforeAll
    static void start() throws IOException {
        cluster = new Cluster(
                "lanes",
                Flavor.orca(Mode.LINEARIZABLE),
                builder -> builder.eachServer(server -> server.setConfig("orca.ioThreads", LOOPS)));
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    /** Connections are dealt to the loops in turn. */
    private static List<Client> oneOnEachLoop(Server server) {
        return Stream.generate(() -> cluster.newClient(server)).limit(LOOPS).toList();
    }

    @Test
    void anAcknowledgedWriteIsSeenOnEveryLoop() {
        Server leader = cluster.heal();
        List<Client> clients = new ArrayList<>(oneOnEachLoop(leader));
        clients.addAll(oneOnEachLoop(cluster.ensemble.followers().get(0)));
        String path = cluster.newPath();
        clients.get(0).create(path, "").ok();

        for (int value = 0; value < 300; value++) {
            clients.get(value % clients.size())
                    .set(path, Integer.toString(value))
                    .ok();
            List<Reply> reads = clients.stream().map(client -> client.get(path)).toList();
            assertThat(reads).map(Reply::ok).containsOnly(Integer.toString(value));
        }
    }

    /** Each watcher reads all the time, and sets its watch again with each read. */
    @Test
    void noReadShowsAChangeBeforeItsEventAndNoChangeIsMissed() {
        Server follower = cluster.ensemble.followers().get(0);
        Client writer = cluster.on(cluster.heal());
        String path = cluster.newPath();
        writer.create(path, "0").ok();
        int last = 500;
        List<Watching> watchers = oneOnEachLoop(follower).stream()
                .map(client -> new Watching(client, path, last))
                .toList();
        watchers.forEach(Watching::read);

        for (int value = 1; value <= last; value++) {
            writer.set(path, Integer.toString(value)).ok();
        }

        for (Watching watcher : watchers) {
            assertThat(watcher.changesSeen
                            .orTimeout(Cluster.LIMIT.toSeconds(), TimeUnit.SECONDS)
                            .join())
                    .isPositive();
        }
    }

    @Test
    void anOperatorSeesTheWatchesOfAllLoopsUntilTheirConnectionsEnd() throws Exception {
        Server leader = cluster.heal();
        String path = cluster.newPath();
        List<Client> clients = oneOnEachLoop(leader);
        clients.get(0).create(path, "").ok();

        clients.forEach(client -> client.watch(path));

        assertThat(leader.metric("zk_watch_count")).isEqualTo(LOOPS);
        assertThat(leader.command("wchs")).contains(LOOPS + " connections watching 1 paths");
        assertThat(leader.command("wchp").lines())
                .containsOnlyOnce(path)
                .filteredOn(line -> line.startsWith("\t0x"))
                .hasSize(LOOPS);
        for (Client client : clients) {
            client.zk().close();
        }
        eventually().until(() -> leader.metric("zk_watch_count") == 0);
    }

    /** The client calls it on one thread, in the order of the wire. */
    private static final class Watching implements Watcher {
        final CompletableFuture<Integer> changesSeen = new CompletableFuture<>();

        private final Client client;
        private final String path;
        private final int last;

        private int seen = -1;
        private int changes;
        private boolean told;

        Watching(Client client, String path, int last) {
            this.client = client;
            this.path = path;
            this.last = last;
        }

        @Override
        public void process(WatchedEvent event) {
            told |= event.getType() == Event.EventType.NodeDataChanged;
        }

        void read() {
            client.zk()
                    .getData(
                            path,
                            this,
                            (code, at, context, data, stat) -> take(Integer.parseInt(new String(data, UTF_8))),
                            null);
        }

        private void take(int value) {
            if (seen >= 0 && (value != seen) != told) {
                changesSeen.completeExceptionally(new AssertionError(
                        "read " + value + " after " + seen + (told ? " and an event" : " and no event")));
                return;
            }
            changes += told ? 1 : 0;
            seen = value;
            told = false;
            if (value == last) {
                changesSeen.complete(changes);
            } else {
                read();
            }
        }
    }
}
