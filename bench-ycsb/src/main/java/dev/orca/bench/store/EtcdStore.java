package dev.orca.bench.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import site.ycsb.Status;

/** A connection to etcd's KV service, over gRPC as its own clients use. Reads are linearizable, etcd's default. */
public final class EtcdStore implements Store {
    private static final String SERVICE = "/etcdserverpb.KV/";

    // Field numbers of etcd's v3 API.
    private static final int REQUEST_KEY = 1;
    private static final int PUT_VALUE = 2;
    private static final int TXN_SUCCESS = 2;
    private static final int OP_PUT = 2;
    private static final int RANGE_PAIRS = 2;
    private static final int RANGE_END = 2;
    private static final int RANGE_LIMIT = 3;
    private static final int PAIR_KEY = 1;
    private static final int PAIR_VALUE = 5;

    private final GrpcConnection connection;

    private EtcdStore(GrpcConnection connection) {
        this.connection = connection;
    }

    public static EtcdStore connect(InetSocketAddress server) throws IOException, InterruptedException {
        return new EtcdStore(GrpcConnection.open(server));
    }

    @Override
    public void read(String key, Reply reply) {
        connection.call(SERVICE + "Range", keyed(key), (status, response) -> {
            byte[] pair = response == null ? null : Protobuf.field(response, RANGE_PAIRS);
            if (pair == null) {
                reply.accept(status.isOk() ? Status.NOT_FOUND : status, null);
            } else {
                reply.accept(status, Protobuf.field(pair, PAIR_VALUE));
            }
        });
    }

    @Override
    public void scan(String startKey, int count, ScanReply reply) {
        // To etcd, a zero byte is the end of all keys.
        ByteBuf range = Protobuf.append(keyed(startKey), RANGE_END, Unpooled.wrappedBuffer(new byte[1]));
        connection.call(SERVICE + "Range", Protobuf.append(range, RANGE_LIMIT, count), (status, response) -> {
            SortedMap<String, byte[]> records = new TreeMap<>();
            for (byte[] pair : response == null ? List.<byte[]>of() : Protobuf.fields(response, RANGE_PAIRS)) {
                records.put(new String(bytes(pair, PAIR_KEY), UTF_8), bytes(pair, PAIR_VALUE));
            }
            reply.accept(status, records);
        });
    }

    @Override
    public void update(String key, byte[] value, Reply reply) {
        call("Put", put(key, value), reply);
    }

    @Override
    public void insert(String key, byte[] value, Reply reply) {
        update(key, value, reply);
    }

    @Override
    public void insertAll(Map<String, byte[]> records, Reply reply) {
        ByteBuf transaction = Unpooled.buffer();
        records.forEach((key, value) ->
                Protobuf.append(transaction, TXN_SUCCESS, Protobuf.append(Unpooled.buffer(), OP_PUT, put(key, value))));
        call("Txn", transaction, reply);
    }

    @Override
    public void delete(String key, Reply reply) {
        call("DeleteRange", keyed(key), reply);
    }

    /** Any linearizable read does that. */
    @Override
    public void catchUp(Reply reply) {
        call("Range", keyed("/"), reply);
    }

    @Override
    public boolean usable() {
        return connection.isOpen();
    }

    @Override
    public void close() {
        connection.close();
    }

    private void call(String method, ByteBuf request, Reply reply) {
        connection.call(SERVICE + method, request, (status, response) -> reply.accept(status, null));
    }

    /** An empty field is left out of its message. */
    private static byte[] bytes(byte[] message, int number) {
        return Objects.requireNonNullElse(Protobuf.field(message, number), new byte[0]);
    }

    private static ByteBuf keyed(String key) {
        return Protobuf.append(Unpooled.buffer(), REQUEST_KEY, Unpooled.copiedBuffer(key, UTF_8));
    }

    private static ByteBuf put(String key, byte[] value) {
        return Protobuf.append(keyed(key), PUT_VALUE, Unpooled.wrappedBuffer(value));
    }
}
