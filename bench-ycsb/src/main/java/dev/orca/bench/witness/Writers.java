package dev.orca.bench.witness;

import dev.orca.bench.store.Store;
import dev.orca.bench.system.Clients;
import dev.orca.bench.system.Wait;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** Sessions that each overwrite a znode of their own, one write at a time, until closed. */
final class Writers implements AutoCloseable {
    static final int SESSIONS = 10;
    static final int VALUE_BYTES = 1024;

    private final Clients clients;
    private final byte[] value = new byte[VALUE_BYTES];
    private final AtomicInteger failures = new AtomicInteger();
    private final List<Long> latenciesNanos = Collections.synchronizedList(new ArrayList<>());
    private volatile boolean closed;

    /** The writes that ended within some time. */
    record Sample(double perSecond, double medianMs, double p99Ms) {}

    private Writers(Clients clients) {
        this.clients = clients;
        new Random(1).nextBytes(value);
    }

    static Writers start(List<Server> servers, int sessions) throws IOException, InterruptedException {
        Writers writers = new Writers(Sites.connect(servers, sessions));
        for (Store client : writers.clients.active()) {
            String key = "writer-" + UUID.randomUUID();
            if (!Store.await(reply -> client.insert(key, writers.value, reply))
                    .status()
                    .isOk()) {
                writers.close();
                throw new IOException("cannot create " + key);
            }
            writers.write(client, key);
        }
        return writers;
    }

    /** Lets them write for so long. A write that has ever failed makes this fail. */
    Sample sample(Duration duration) throws IOException, InterruptedException {
        latenciesNanos.clear();
        long start = System.nanoTime();
        Thread.sleep(duration.toMillis());
        Wait.until("a write to end", Sites.PATIENCE, () -> !latenciesNanos.isEmpty() || failures.get() > 0);
        List<Long> sorted = new ArrayList<>(latenciesNanos);
        double seconds = (System.nanoTime() - start) / 1e9;
        if (failures.get() > 0) {
            throw new IOException(failures.get() + " writes failed");
        }
        Collections.sort(sorted);
        return new Sample(
                sorted.size() / seconds,
                sorted.get(sorted.size() / 2) / 1e6,
                sorted.get((int) (sorted.size() * 0.99)) / 1e6);
    }

    private void write(Store client, String key) {
        long start = System.nanoTime();
        client.update(key, value, (status, none) -> {
            if (!status.isOk()) {
                failures.incrementAndGet();
            } else if (!closed) {
                latenciesNanos.add(System.nanoTime() - start);
                write(client, key);
            }
        });
    }

    @Override
    public void close() {
        closed = true;
        clients.close();
    }
}
