package dev.orca.bench.store;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A connection whose client is at another site than its server: each request and reply is delayed, in order. */
public final class DistantStore implements Store {
    private final Store near;
    private final long oneWayNanos;
    private final ScheduledThreadPoolExecutor link =
            new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());

    public DistantStore(Store near, Duration oneWay) {
        this.near = near;
        this.oneWayNanos = oneWay.toNanos();
    }

    @Override
    public void read(String key, Reply reply) {
        cross(() -> near.read(key, back(reply)));
    }

    @Override
    public void scan(String startKey, int count, ScanReply reply) {
        cross(() -> near.scan(startKey, count, (status, records) -> cross(() -> reply.accept(status, records))));
    }

    @Override
    public void update(String key, byte[] value, Reply reply) {
        cross(() -> near.update(key, value, back(reply)));
    }

    @Override
    public void insert(String key, byte[] value, Reply reply) {
        cross(() -> near.insert(key, value, back(reply)));
    }

    @Override
    public void insertAll(Map<String, byte[]> records, Reply reply) {
        cross(() -> near.insertAll(records, back(reply)));
    }

    @Override
    public void delete(String key, Reply reply) {
        cross(() -> near.delete(key, back(reply)));
    }

    @Override
    public void catchUp(Reply reply) {
        cross(() -> near.catchUp(back(reply)));
    }

    @Override
    public boolean usable() {
        return near.usable();
    }

    @Override
    public void close() {
        near.close();
        link.shutdown();
    }

    private Reply back(Reply reply) {
        return (status, value) -> cross(() -> reply.accept(status, value));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The driver notices a reply that never comes.
    private void cross(Runnable arrival) {
        link.schedule(arrival, oneWayNanos, TimeUnit.NANOSECONDS);
    }
}
