package dev.orca.bench.store;

import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import site.ycsb.Status;

/** One client connection. Calls return at once, and each gets exactly one reply, on a thread of the connection. */
public interface Store extends AutoCloseable {
    /** Receives the outcome of a request, and the value if it was a successful read. Must not block. */
    @FunctionalInterface
    interface Reply {
        void accept(Status status, byte @Nullable [] value);
    }

    /** Receives the outcome of a scan, and the values by name if it succeeded. Must not block. */
    @FunctionalInterface
    interface ScanReply {
        void accept(Status status, SortedMap<String, byte[]> records);
    }

    /** A reply, for callers that wait for it. */
    @SuppressWarnings("ArrayRecordComponent")
    record Answer(Status status, byte @Nullable [] value) {}

    void read(String key, Reply reply);

    /** Reads up to {@code count} records in the order of their keys, from this key or the first above it. */
    void scan(String startKey, int count, ScanReply reply);

    /** Replaces the value, whatever its version. */
    void update(String key, byte[] value, Reply reply);

    void insert(String key, byte[] value, Reply reply);

    /** Inserts the records with one request. */
    void insertAll(Map<String, byte[]> records, Reply reply);

    void delete(String key, Reply reply);

    /** Replies once this connection can read every write that was acknowledged before the call. */
    void catchUp(Reply reply);

    /** False once every further request would fail at once. */
    boolean usable();

    @Override
    void close();

    /** Makes one request and waits for its reply. */
    static Answer await(Consumer<Reply> request) {
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        request.accept((status, value) -> answer.complete(new Answer(status, value)));
        return answer.join();
    }
}
