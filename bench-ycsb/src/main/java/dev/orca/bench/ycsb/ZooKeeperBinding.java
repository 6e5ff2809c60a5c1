package dev.orca.bench.ycsb;

import dev.orca.bench.store.Store;
import dev.orca.bench.store.Store.Answer;
import dev.orca.bench.store.ZooKeeperStore;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.Vector;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.Status;
import site.ycsb.workloads.CoreWorkload;

/**
 * Lets YCSB's own client drive Orca or ZooKeeper: {@code -db dev.orca.bench.ycsb.ZooKeeperBinding}. Each client
 * thread has a session, and a record is the znode {@code /<table>/<key>}.
 *
 * <ul>
 *   <li>{@code zookeeper.connectString}: the servers, and a chroot if wanted. Default {@code 127.0.0.1:2181}.
 *   <li>{@code zookeeper.readFirst}: {@code true} reads a record before each update. By default an update that
 *       carries every field is blind. One that carries only some always reads first, to keep the others.
 * </ul>
 */
public final class ZooKeeperBinding extends DB {
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(30);

    // YCSB gives each client thread an instance of its own.
    private @Nullable Store store;
    private boolean readFirst;
    private int fieldCount;

    /** YCSB calls this, then {@link #init}. */
    public ZooKeeperBinding() {}

    @Override
    public void init() throws DBException {
        String readFirstText = setting("zookeeper.readFirst", "false");
        if (!readFirstText.equalsIgnoreCase("true") && !readFirstText.equalsIgnoreCase("false")) {
            throw new DBException("zookeeper.readFirst must be true or false, not " + readFirstText);
        }
        readFirst = Boolean.parseBoolean(readFirstText);
        fieldCount =
                Integer.parseInt(setting(CoreWorkload.FIELD_COUNT_PROPERTY, CoreWorkload.FIELD_COUNT_PROPERTY_DEFAULT));
        String table = setting(CoreWorkload.TABLENAME_PROPERTY, CoreWorkload.TABLENAME_PROPERTY_DEFAULT);
        try {
            store = ZooKeeperStore.connect(setting("zookeeper.connectString", "127.0.0.1:2181"), "", CONNECT_PATIENCE);
        } catch (IOException e) {
            throw new DBException(e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DBException("interrupted while connecting", e);
        }
        Status created =
                Store.await(reply -> store().insert(table, new byte[0], reply)).status();
        if (!created.isOk() && !created.equals(ZooKeeperStore.EXISTS)) {
            cleanup();
            throw new DBException("cannot create /" + table + ": " + created.getName());
        }
    }

    @Override
    public void cleanup() {
        if (store != null) {
            store.close();
        }
    }

    @Override
    public Status read(String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
        Map<String, byte[]> record = new HashMap<>();
        Status status = fetch(table, key, record);
        result.putAll(select(record, fields));
        return status;
    }

    @Override
    public Status update(String table, String key, Map<String, ByteIterator> values) {
        Map<String, byte[]> record = new LinkedHashMap<>();
        if (readFirst || values.size() < fieldCount) {
            Status status = fetch(table, key, record);
            if (!status.isOk()) {
                return status;
            }
        }
        byte[] bytes = merge(record, values);
        return Store.await(reply -> store().update(table + "/" + key, bytes, reply))
                .status();
    }

    @Override
    public Status insert(String table, String key, Map<String, ByteIterator> values) {
        byte[] bytes = merge(new LinkedHashMap<>(), values);
        return Store.await(reply -> store().insert(table + "/" + key, bytes, reply))
                .status();
    }

    @Override
    public Status delete(String table, String key) {
        return Store.await(reply -> store().delete(table + "/" + key, reply)).status();
    }

    /** A query on Orca. On ZooKeeper it lists the table, and reads. */
    @Override
    @SuppressWarnings("NonApiType") // YCSB's signature
    public Status scan(
            String table,
            String startKey,
            int count,
            @Nullable Set<String> fields,
            Vector<HashMap<String, ByteIterator>> result) {
        record Scanned(Status status, SortedMap<String, byte[]> records) {}
        CompletableFuture<Scanned> reply = new CompletableFuture<>();
        store().scan(table + "/" + startKey, count, (status, records) -> reply.complete(new Scanned(status, records)));
        Scanned scanned = reply.join();
        for (byte[] bytes : scanned.records().values()) {
            Optional<Map<String, byte[]>> record = RecordFormat.decode(bytes);
            if (record.isEmpty()) {
                return Status.UNEXPECTED_STATE;
            }
            result.add(new HashMap<>(select(record.get(), fields)));
        }
        return scanned.status();
    }

    private static Map<String, ByteIterator> select(Map<String, byte[]> record, @Nullable Set<String> fields) {
        Map<String, ByteIterator> selected = new HashMap<>();
        record.forEach((name, value) -> {
            if (fields == null || fields.contains(name)) {
                selected.put(name, new ByteArrayByteIterator(value));
            }
        });
        return selected;
    }

    private Status fetch(String table, String key, Map<String, byte[]> into) {
        Answer answer = Store.await(reply -> store().read(table + "/" + key, reply));
        if (!answer.status().isOk()) {
            return answer.status();
        }
        Optional<Map<String, byte[]>> fields =
                Optional.ofNullable(answer.value()).flatMap(RecordFormat::decode);
        fields.ifPresent(into::putAll);
        return fields.isPresent() ? Status.OK : Status.UNEXPECTED_STATE;
    }

    private static byte[] merge(Map<String, byte[]> record, Map<String, ByteIterator> values) {
        values.forEach((name, value) -> record.put(name, value.toArray()));
        return RecordFormat.encode(record);
    }

    private String setting(String key, String fallback) {
        return getProperties().getProperty(key, fallback).strip();
    }

    private Store store() {
        return Objects.requireNonNull(store, "init() has not run");
    }
}
