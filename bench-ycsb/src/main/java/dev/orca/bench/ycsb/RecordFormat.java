package dev.orca.bench.ycsb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The bytes of a YCSB record: a version byte, then each field's name and value, each after its length. */
final class RecordFormat {
    private static final byte VERSION = 1;

    private RecordFormat() {}

    static byte[] encode(Map<String, byte[]> fields) {
        int size = 1;
        for (Map.Entry<String, byte[]> field : fields.entrySet()) {
            size += 2 * Integer.BYTES + field.getKey().getBytes(UTF_8).length + field.getValue().length;
        }
        ByteBuffer record = ByteBuffer.allocate(size).put(VERSION);
        fields.forEach((name, value) -> {
            byte[] nameBytes = name.getBytes(UTF_8);
            record.putInt(nameBytes.length).put(nameBytes).putInt(value.length).put(value);
        });
        return record.array();
    }

    /** The fields, or nothing if the bytes are not a record. */
    static Optional<Map<String, byte[]>> decode(byte[] bytes) {
        ByteBuffer record = ByteBuffer.wrap(bytes);
        Map<String, byte[]> fields = new LinkedHashMap<>();
        try {
            if (record.get() != VERSION) {
                return Optional.empty();
            }
            while (record.hasRemaining()) {
                fields.put(new String(chunk(record), UTF_8), chunk(record));
            }
            return Optional.of(fields);
        } catch (BufferUnderflowException e) {
            return Optional.empty();
        }
    }

    private static byte[] chunk(ByteBuffer record) {
        int length = record.getInt();
        if (length < 0 || length > record.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] chunk = new byte[length];
        record.get(chunk);
        return chunk;
    }
}
