package dev.orca.server.lane;

import dev.orca.core.lane.Lanes;
import dev.orca.core.lane.Update;
import dev.orca.server.txn.TreeCommit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The core's stream of updates to the lanes on other threads. It is one list for all, so a batch reaches every lane with
 * a single write, and no lane can answer from it while another could still miss it. It takes no lock.
 */
final class Bulletin implements Lanes.Away {
    private static final int UPDATE_BYTES = 200;

    private static final class Node {
        final List<Update> batch;

        /** Of all batches so far. */
        final long totalBytes;

        volatile @Nullable Node next;

        Node(List<Update> batch, long totalBytes) {
            this.batch = batch;
            this.totalBytes = totalBytes;
        }
    }

    private final long maxBehindBytes;
    private final Runnable wakeCore;
    private final List<Reader> readers = new ArrayList<>();

    private Node newest = new Node(List.of(), 0);
    private volatile boolean coreWaits;

    Bulletin(long maxBehindBytes, Runnable wakeCore) {
        this.maxBehindBytes = maxBehindBytes;
        this.wakeCore = wakeCore;
    }

    /**
     * Before the first batch.
     *
     * @param signal must have {@link Reader#catchUp} called soon, on the reader's thread
     */
    Reader newReader(Runnable signal) {
        Reader reader = new Reader(newest, signal);
        readers.add(reader);
        return reader;
    }

    @Override
    public void publish(List<Update> batch) {
        long bytes = newest.totalBytes;
        for (Update update : batch) {
            bytes += UPDATE_BYTES;
            if (update instanceof Update.Applied applied && applied.commit() instanceof TreeCommit commit) {
                bytes += commit.bytes();
            }
        }
        Node node = new Node(batch, bytes);
        newest.next = node;
        newest = node;
        for (Reader reader : readers) {
            if (!reader.signalled.get() && reader.signalled.compareAndSet(false, true)) {
                reader.signal.run();
            }
        }
    }

    @Override
    public boolean isFull() {
        if (!anyBehind()) {
            return false;
        }
        // And again, since a reader that caught up just now has not seen that it must wake the core.
        coreWaits = true;
        return anyBehind();
    }

    private boolean anyBehind() {
        for (Reader reader : readers) {
            if (newest.totalBytes - reader.taken.totalBytes > maxBehindBytes) {
                return true;
            }
        }
        return false;
    }

    /** One lane's place in the stream. */
    final class Reader {
        private final Runnable signal;
        private final AtomicBoolean signalled = new AtomicBoolean();
        private volatile Node taken;

        private Reader(Node start, Runnable signal) {
            this.taken = start;
            this.signal = signal;
        }

        /** For the task that a signal has queued. */
        void answerSignal(Consumer<List<Update>> lane) {
            signalled.set(false);
            catchUp(lane);
        }

        /** Takes all that was published before the call, and stops there, so that the core cannot keep it busy. */
        void catchUp(Consumer<List<Update>> lane) {
            Node next = taken.next;
            if (next == null) {
                return;
            }
            Node last = next;
            for (Node later = last.next; later != null; later = later.next) {
                last = later;
            }
            while (next != null && next.totalBytes <= last.totalBytes) {
                taken = next;
                lane.accept(next.batch);
                next = next.next;
            }
            if (coreWaits) {
                coreWaits = false;
                wakeCore.run();
            }
        }
    }
}
