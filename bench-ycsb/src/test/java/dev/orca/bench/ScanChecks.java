package dev.orca.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.bench.ycsb.ZooKeeperBinding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.Vector;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DBException;
import site.ycsb.Status;

/** What the binding's scans must return, on Orca and on ZooKeeper alike. */
final class ScanChecks {
    private final ZooKeeperBinding binding = new ZooKeeperBinding();

    private ScanChecks() {}

    static void assertOn(String connectString) throws DBException {
        ScanChecks checks = new ScanChecks();
        Properties properties = new Properties();
        properties.putAll(Map.of("zookeeper.connectString", connectString, "table", "t"));
        checks.binding.setProperties(properties);
        checks.binding.init();
        try {
            checks.run();
        } finally {
            checks.binding.cleanup();
        }
    }

    private void run() {
        List.of("k3", "k1", "k19", "k1\uffe0", "k2", "k20").forEach(key -> insert(key, 1));
        assertThat(scan("k2", 2)).containsExactly("k2", "k20");
        assertThat(scan("k10", 3)).containsExactly("k19", "k1\uffe0", "k2");
        assertThat(scan("k4", 3)).isEmpty();

        insert("k21", 1);
        binding.delete("t", "k20");
        assertThat(scan("k2", 100)).containsExactly("k2", "k21", "k3");

        // These take several pages, and one fits into none.
        Map.of("m1", 300_000, "m2", 900_000, "m3", 300_000, "m4", 300_000).forEach(this::insert);
        assertThat(scan("k3", 4)).containsExactly("k3", "m1", "m2", "m3");
        assertThat(binding.scan("missing", "k", 1, null, new Vector<>())).isEqualTo(Status.NOT_FOUND);
    }

    private void insert(String key, int padding) {
        Map<String, String> fields = Map.of("key", key, "padding", "x".repeat(padding));
        Map<String, ByteIterator> values = new HashMap<>();
        fields.forEach((name, text) -> values.put(name, new ByteArrayByteIterator(text.getBytes(UTF_8))));
        assertThat(binding.insert("t", key, values)).isEqualTo(Status.OK);
    }

    private List<String> scan(String start, int count) {
        Vector<HashMap<String, ByteIterator>> records = new Vector<>();
        assertThat(binding.scan("t", start, count, Set.of("key"), records)).isEqualTo(Status.OK);
        assertThat(records).allMatch(record -> record.size() == 1);
        return records.stream()
                .map(record -> new String(record.get("key").toArray(), UTF_8))
                .toList();
    }
}
