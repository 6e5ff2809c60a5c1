package dev.orca.bench.load;

import dev.orca.bench.store.Store;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import site.ycsb.Status;

/** One operation on its way: sends its requests one after another. Owned by the thread that has its last reply. */
final class Flight implements Store.Reply {
    private final Store store;
    private final Operation operation;
    private final long dueNanos;
    private final Tally tally;
    private final Runnable whenOver;
    private int answered;

    /** Latency counts from {@code dueNanos}, however much later the operation is sent. */
    Flight(Store store, Operation operation, long dueNanos, Tally tally, Runnable whenOver) {
        this.store = store;
        this.operation = operation;
        this.dueNanos = dueNanos;
        this.tally = tally;
        this.whenOver = whenOver;
    }

    void send() {
        byte[] value = operation.value();
        if (operation.scanLength() > 0) {
            store.scan(operation.key(), operation.scanLength(), this::scanned);
        } else if (answered < operation.reads() || value == null) {
            store.read(operation.key(), this);
        } else if (operation.afterInsert() != null) {
            store.insert(operation.key(), value, this);
        } else {
            store.update(operation.key(), value, this);
        }
    }

    @Override
    public void accept(Status status, byte @Nullable [] value) {
        boolean wasRead = answered++ < operation.reads();
        if (!status.isOk()) {
            if (!(wasRead && operation.mayMiss() && status.equals(Status.NOT_FOUND))) {
                tally.failed(status.getName(), 1);
                finish();
                return;
            }
            tally.missedInsert();
        }
        if (answered < operation.reads() + (operation.value() == null ? 0 : 1)) {
            send();
        } else {
            tally.completed(operation, System.nanoTime() - dueNanos);
            finish();
        }
    }

    /** A scan without its start key has missed it, as a read would. */
    private void scanned(Status status, SortedMap<String, byte[]> records) {
        accept(status.isOk() && !records.containsKey(operation.key()) ? Status.NOT_FOUND : status, null);
    }

    private void finish() {
        Runnable afterInsert = operation.afterInsert();
        if (afterInsert != null) {
            afterInsert.run();
        }
        whenOver.run();
    }
}
