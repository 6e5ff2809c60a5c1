package dev.orca.bench.load;

import dev.orca.bench.store.Store;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import site.ycsb.Status;

/** Keeps each request until the test answers it. */
final class FakeStore implements Store {
    record Request(String kind, String key, Reply reply) {
        void answer(Status status) {
            reply.accept(status, null);
        }
    }

    final BlockingQueue<Request> pending = new LinkedBlockingQueue<>();
    volatile boolean usable = true;

    @Override
    public void read(String key, Reply reply) {
        pending.add(new Request("read", key, reply));
    }

    /** Any value in the answer stands for the start key's record. */
    @Override
    public void scan(String startKey, int count, ScanReply reply) {
        pending.add(new Request(
                "scan",
                startKey,
                (status, value) ->
                        reply.accept(status, new TreeMap<>(value == null ? Map.of() : Map.of(startKey, value)))));
    }

    @Override
    public void update(String key, byte[] value, Reply reply) {
        pending.add(new Request("update", key, reply));
    }

    @Override
    public void insert(String key, byte[] value, Reply reply) {
        pending.add(new Request("insert", key, reply));
    }

    @Override
    public void insertAll(Map<String, byte[]> records, Reply reply) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void delete(String key, Reply reply) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void catchUp(Reply reply) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean usable() {
        return usable;
    }

    @Override
    public void close() {}
}
