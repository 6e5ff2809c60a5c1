package dev.orca.bench.load;

import org.jspecify.annotations.Nullable;

/**
 * One YCSB operation: some reads of a key, then perhaps a write to it.
 *
 * @param scanLength how many records a read takes from the key on, or 0 if it is no scan
 * @param value what to write, or null if the operation only reads
 * @param afterInsert set if the write is an insert, and to be run once that is answered
 * @param mayMiss whether the key may be a fresh insert, which a lagging server may rightly not know yet
 */
@SuppressWarnings("ArrayRecordComponent")
public record Operation(
        String key,
        int reads,
        int scanLength,
        byte @Nullable [] value,
        @Nullable Runnable afterInsert,
        boolean mayMiss) {
    public static Operation update(String key, byte[] value) {
        return new Operation(key, 0, 0, value, null, false);
    }
}
