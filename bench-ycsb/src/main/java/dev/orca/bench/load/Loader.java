package dev.orca.bench.load;

import dev.orca.bench.store.Store;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import site.ycsb.Status;

/** Inserts a data set's records before a benchmark, or deletes them after it, with many requests in flight. */
public final class Loader {
    private static final int BATCH_RECORDS = 100;
    private static final int BATCH_BYTES = 128 * 1024;

    /** ZooKeeper keeps its last 500 transactions in memory, and batches among them would inflate its heap. */
    private static final int SINGLE_TAIL = 1000;

    private final int window;
    private final Semaphore room;
    private final AtomicReference<@Nullable Status> failure = new AtomicReference<>();

    private Loader(int window) {
        this.window = window;
        this.room = new Semaphore(window);
    }

    /** Returns once every client can read every record. */
    public static void insertAll(Dataset dataset, List<Store> clients) throws IOException, InterruptedException {
        insertAll(dataset.records(), Dataset::key, number -> dataset.value(), clients);
    }

    /** The same for any numbered records whose values are of about one size. */
    public static void insertAll(int records, IntFunction<String> keys, IntFunction<byte[]> values, List<Store> clients)
            throws IOException, InterruptedException {
        Loader loader = new Loader(32);
        int perBatch = Math.max(1, Math.min(BATCH_RECORDS, BATCH_BYTES / values.apply(0).length));
        int number = 0;
        for (int request = 0; number < records; request++) {
            Store client = clients.get(request % clients.size());
            if (records - number < SINGLE_TAIL + perBatch) {
                int single = number++;
                loader.send(reply -> client.insert(keys.apply(single), values.apply(single), reply));
            } else {
                Map<String, byte[]> batch = new LinkedHashMap<>();
                while (batch.size() < perBatch) {
                    batch.put(keys.apply(number), values.apply(number));
                    number++;
                }
                loader.send(reply -> client.insertAll(batch, reply));
            }
        }
        loader.drain();
        for (Store client : clients) {
            loader.send(client::catchUp);
        }
        loader.drain();
    }

    /** Deletes by name, since a list of many children would not fit in a reply. */
    public static void deleteAll(Dataset dataset, Store client) throws IOException, InterruptedException {
        Loader loader = new Loader(500);
        for (long number = 0; number < dataset.keysIssued(); number++) {
            String key = Dataset.key(number);
            loader.send(reply -> client.delete(
                    key, (status, value) -> reply.accept(status.equals(Status.NOT_FOUND) ? Status.OK : status, null)));
        }
        loader.drain();
    }

    private void send(Consumer<Store.Reply> request) throws IOException, InterruptedException {
        acquire(1);
        request.accept((status, value) -> {
            if (!status.isOk()) {
                failure.compareAndSet(null, status);
            }
            room.release();
        });
    }

    private void drain() throws IOException, InterruptedException {
        acquire(window);
        room.release(window);
    }

    private void acquire(int permits) throws IOException, InterruptedException {
        if (!room.tryAcquire(permits, ClosedLoop.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new IOException("no reply in " + ClosedLoop.PATIENCE.toSeconds() + " s while writing the records");
        }
        Status status = failure.get();
        if (status != null) {
            throw new IOException("error " + status.getName() + " while writing the records");
        }
    }
}
