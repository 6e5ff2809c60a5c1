package dev.orca.bench.system;

import dev.orca.bench.store.Store;
import dev.orca.bench.store.ZooKeeperStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import site.ycsb.Status;

/** Connections to a cluster that open and close together. */
public final class Clients implements AutoCloseable {
    /** ZooKeeper's client sleeps 100 ms as it closes, which adds up over a thousand of them. */
    private static final int CLOSING_THREADS = 100;

    private final List<Store> active = new ArrayList<>();
    private final List<Store> watching = new ArrayList<>();

    /** Opens the connection of one client. */
    @FunctionalInterface
    public interface Connector {
        Store connect(int index) throws IOException, InterruptedException;
    }

    private Clients() {}

    /** @param watchers further connections, each of which only watches a key of its own that never changes */
    public static Clients open(Connector connector, int count, int watchers) throws IOException, InterruptedException {
        Clients clients = new Clients();
        try {
            for (int i = 0; i < count; i++) {
                clients.active.add(connector.connect(i));
            }
            for (int i = 0; i < watchers; i++) {
                Store store = connector.connect(i);
                clients.watching.add(store);
                watch((ZooKeeperStore) store, "watched" + i);
            }
            return clients;
        } catch (IOException | InterruptedException | RuntimeException e) {
            clients.close();
            throw e;
        }
    }

    public List<Store> active() {
        return active;
    }

    @Override
    public void close() {
        ExecutorService closers = Executors.newFixedThreadPool(CLOSING_THREADS);
        try {
            Stream.concat(active.stream(), watching.stream())
                    .map(store -> CompletableFuture.runAsync(store::close, closers))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            closers.shutdown();
        }
    }

    private static void watch(ZooKeeperStore store, String key) throws IOException {
        Status status = Store.await(reply -> store.watch(key, reply)).status();
        if (!status.equals(Status.NOT_FOUND)) {
            throw new IOException("cannot set a watch: " + status.getName());
        }
    }
}
