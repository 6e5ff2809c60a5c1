package dev.orca.bench.measure;

import dev.orca.bench.result.Findings;
import dev.orca.bench.store.Store;
import dev.orca.bench.store.Store.Answer;
import dev.orca.bench.store.ZooKeeperStore;
import dev.orca.bench.system.LocalZooKeeper;
import dev.orca.bench.system.Wait;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * The time from killing the leader until a survivor has taken a write and read it back. Each attempt is a new
 * session, since ZooKeeper's client waits a random time of up to two seconds before it reconnects an old one.
 */
public final class Failover {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private Failover() {}

    public static void run(LocalZooKeeper servers, int runs, Findings findings, Consumer<String> progress)
            throws IOException, InterruptedException {
        for (int round = 1; round <= runs; round++) {
            Server leader = servers.ensemble().awaitLeader();
            Server survivor = servers.ensemble().followers().get(0);
            long start = System.nanoTime();
            leader.kill();
            long[] end = new long[1];
            Wait.until("a new leader", PATIENCE, () -> survivor.role().isServing() && served(survivor, end));
            double millis = (end[0] - start) / 1e6;
            findings.failoverMs().add(millis);
            progress.accept(String.format(Locale.ROOT, "failover %d of %d: %,.0f ms", round, runs, millis));
            leader.start();
            servers.awaitReady();
        }
    }

    /** Notes the time in {@code end} before it closes the session, which is slow. */
    private static boolean served(Server server, long[] end) throws InterruptedException {
        String key = "failover-" + UUID.randomUUID();
        try (Store client = ZooKeeperStore.connect(server.address(), "", Duration.ofSeconds(5))) {
            Answer written = Store.await(reply -> client.insert(key, new byte[1], reply));
            Answer read = Store.await(reply -> client.read(key, reply));
            end[0] = System.nanoTime();
            return written.status().isOk() && read.status().isOk();
        } catch (IOException noSessionYet) {
            return false;
        }
    }
}
