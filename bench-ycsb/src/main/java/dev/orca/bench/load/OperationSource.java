package dev.orca.bench.load;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.Vector;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;
import site.ycsb.WorkloadException;
import site.ycsb.generator.AcknowledgedCounterGenerator;
import site.ycsb.generator.SkewedLatestGenerator;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/**
 * Draws operations from YCSB's {@code CoreWorkload}. YCSB expects a binding that blocks, which allows one request
 * in flight per thread. This binding only notes what was asked, so a driver can send it when it likes. Safe for any
 * thread.
 */
public final class OperationSource implements Supplier<Operation> {
    static {
        // CoreWorkload refuses to exist without this. Its own timings go unused.
        Measurements.setProperties(new Properties());
    }

    private final Dataset dataset;
    private final int mostRecords;
    private final SharedRecordsWorkload core = new SharedRecordsWorkload();
    private final ThreadLocal<NotingBinding> bindings;

    private OperationSource(Dataset dataset, int mostRecords, boolean readFirst) {
        this.dataset = dataset;
        this.mostRecords = mostRecords;
        this.bindings = ThreadLocal.withInitial(() -> new NotingBinding(readFirst));
    }

    static OperationSource of(Workload workload, Dataset dataset, boolean readFirst) {
        OperationSource source = new OperationSource(dataset, workload.mostRecords(), readFirst);
        try {
            source.core.setUp(workload);
        } catch (WorkloadException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        return source;
    }

    /** The most that one operation carries. */
    long mostBytes() {
        return (long) dataset.valueBytes() * mostRecords;
    }

    @Override
    public Operation get() {
        NotingBinding binding = bindings.get();
        binding.reads = 0;
        binding.scanLength = 0;
        binding.writes = false;
        binding.afterInsert = null;
        core.doTransaction(binding, null);
        return new Operation(
                binding.key,
                binding.reads,
                binding.scanLength,
                binding.writes ? dataset.value() : null,
                binding.afterInsert,
                dataset.keysIssued() > dataset.records() && core.choosesFreshKeys);
    }

    private final class SharedRecordsWorkload extends CoreWorkload {
        private boolean choosesFreshKeys;

        void setUp(Workload workload) throws WorkloadException {
            Properties properties = new Properties();
            properties.putAll(workload.properties());
            properties.setProperty("recordcount", Integer.toString(dataset.records()));
            properties.setProperty("operationcount", "0");
            properties.setProperty("fieldcount", "1");
            init(properties);
            choosesFreshKeys = workload.readsLatest() || workload.inserts();
            if (choosesFreshKeys) {
                transactioninsertkeysequence = dataset.inserts();
            }
            if (workload.readsLatest()) {
                keychooser = new SkewedLatestGenerator(transactioninsertkeysequence);
            }
        }

        @Override
        protected String buildKeyName(long number) {
            return Dataset.key(number);
        }

        /** YCSB would offer the key to readers as soon as the binding returns, before the insert is even sent. */
        @Override
        public void doTransactionInsert(DB db) {
            long number = dataset.newKeyNumber();
            db.insert(table, Dataset.key(number), Map.of());
            AcknowledgedCounterGenerator inserts = dataset.inserts();
            ((NotingBinding) db).afterInsert = () -> inserts.acknowledge(number);
        }
    }

    /** Owned by one thread, which outlives the source. So it must not refer to the source, or each run would leak. */
    private static final class NotingBinding extends DB {
        private final boolean readFirst;
        private String key = "";
        private int reads;
        private int scanLength;
        private boolean writes;
        private @Nullable Runnable afterInsert;

        NotingBinding(boolean readFirst) {
            this.readFirst = readFirst;
        }

        @Override
        public Status read(String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
            this.key = key;
            reads++;
            return Status.OK;
        }

        @Override
        public Status update(String table, String key, Map<String, ByteIterator> values) {
            reads += readFirst ? 1 : 0;
            return insert(table, key, values);
        }

        @Override
        public Status insert(String table, String key, Map<String, ByteIterator> values) {
            this.key = key;
            writes = true;
            return Status.OK;
        }

        @Override
        @SuppressWarnings("NonApiType") // YCSB's signature
        public Status scan(
                String table,
                String startKey,
                int count,
                @Nullable Set<String> fields,
                Vector<HashMap<String, ByteIterator>> result) {
            scanLength = count;
            return read(table, startKey, fields, Map.of());
        }

        @Override
        public Status delete(String table, String key) {
            throw new IllegalStateException("CoreWorkload never deletes");
        }
    }
}
