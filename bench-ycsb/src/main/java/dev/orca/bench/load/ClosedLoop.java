package dev.orca.bench.load;

import dev.orca.bench.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Keeps a fixed number of operations in flight on each connection. The reply to one sends the next, so the driver
 * adds no thread and no hand-off to the client library's own.
 */
public final class ClosedLoop {
    /** How long drivers wait for the last replies. */
    static final Duration PATIENCE = Duration.ofMinutes(1);

    static final String NO_REPLY = "NO_REPLY";
    static final String CLOSED = "CONNECTION_CLOSED";

    private final Supplier<Operation> source;
    private final Tally tally;
    private final CountDownLatch lanes;
    private volatile boolean running = true;

    private ClosedLoop(Supplier<Operation> source, Tally tally, int laneCount) {
        this.source = source;
        this.tally = tally;
        this.lanes = new CountDownLatch(laneCount);
    }

    public static ClosedLoop start(List<Store> clients, int inFlight, Supplier<Operation> source, Tally tally) {
        ClosedLoop loop = new ClosedLoop(source, tally, clients.size() * inFlight);
        for (int lane = 0; lane < inFlight; lane++) {
            clients.forEach(loop::sendNext);
        }
        return loop;
    }

    /** Sends no more, and waits for what is in flight. */
    public void stop() throws InterruptedException {
        running = false;
        if (!lanes.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            tally.failed(NO_REPLY, lanes.getCount());
        }
    }

    private void sendNext(Store client) {
        if (!running) {
            lanes.countDown();
        } else if (client.usable()) {
            new Flight(client, source.get(), System.nanoTime(), tally, () -> sendNext(client)).send();
        } else {
            tally.failed(CLOSED, 1);
            lanes.countDown();
        }
    }
}
