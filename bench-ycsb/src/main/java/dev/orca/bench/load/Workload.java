package dev.orca.bench.load;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;
import site.ycsb.workloads.CoreWorkload;

/**
 * A mix of operations and a key distribution, as properties of YCSB's {@code CoreWorkload}.
 *
 * @param overridden keys of the user's file that have no effect, because all workloads share one set of records
 */
public record Workload(String name, Map<String, String> properties, List<String> overridden) {
    private static final String READS = "readproportion";
    private static final String UPDATES = "updateproportion";
    private static final String INSERTS = "insertproportion";
    private static final String READ_MODIFY_WRITES = "readmodifywriteproportion";
    private static final String SCANS = "scanproportion";
    private static final String SHORTEST_SCAN = "minscanlength";
    private static final String LONGEST_SCAN = "maxscanlength";
    private static final String DISTRIBUTION = "requestdistribution";
    private static final int MAX_FILE_BYTES = 1 << 20;

    private static final Map<String, String> YCSB_DEFAULT_MIX =
            Map.of(READS, "0.95", UPDATES, "0.05", INSERTS, "0", READ_MODIFY_WRITES, "0", SCANS, "0");
    private static final Set<String> ABOUT_RECORDS = Set.of(
            "recordcount",
            "operationcount",
            "insertstart",
            "insertcount",
            "insertorder",
            "zeropadding",
            "fieldcount",
            "fieldlength",
            "fieldlengthdistribution",
            "dataintegrity");

    /** One of W, A, B, C, D, E and F, or else the path of a YCSB workload file. */
    public static Workload named(String name) {
        String letter = name.toUpperCase(Locale.ROOT);
        return switch (letter) {
            case "W" -> standard(letter, "0", UPDATES, "1", "zipfian");
            case "A" -> standard(letter, "0.5", UPDATES, "0.5", "zipfian");
            case "B" -> standard(letter, "0.95", UPDATES, "0.05", "zipfian");
            case "C" -> standard(letter, "1", UPDATES, "0", "zipfian");
            case "D" -> standard(letter, "0.95", INSERTS, "0.05", "latest");
            case "E" ->
                new Workload(
                        letter,
                        Map.of(
                                READS,
                                "0",
                                UPDATES,
                                "0",
                                SCANS,
                                "0.95",
                                INSERTS,
                                "0.05",
                                DISTRIBUTION,
                                "zipfian",
                                LONGEST_SCAN,
                                "100"),
                        List.of());
            case "F" -> standard(letter, "0.5", READ_MODIFY_WRITES, "0.5", "zipfian");
            default -> fromFile(Path.of(name));
        };
    }

    /** Whether it has plain updates, which may be blind or read first. */
    public boolean updates() {
        return share(UPDATES) > 0;
    }

    /** How many records one operation can carry. */
    public int mostRecords() {
        return share(SCANS) > 0 ? length(LONGEST_SCAN, CoreWorkload.MAX_SCAN_LENGTH_PROPERTY_DEFAULT) : 1;
    }

    boolean inserts() {
        return share(INSERTS) > 0;
    }

    boolean readsLatest() {
        return "latest".equals(properties.get(DISTRIBUTION));
    }

    private static Workload standard(String name, String reads, String writeKind, String writes, String keys) {
        Map<String, String> properties = new TreeMap<>(Map.of(READS, reads, UPDATES, "0", DISTRIBUTION, keys));
        properties.put(writeKind, writes);
        return new Workload(name, properties, List.of());
    }

    private static Workload fromFile(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException(file + " is neither a workload (W, A, B, C, D, E, F) nor a file");
        }
        try {
            Map<String, String> properties = parse(file);
            List<String> overridden =
                    properties.keySet().stream().filter(ABOUT_RECORDS::contains).toList();
            properties.keySet().removeAll(ABOUT_RECORDS);
            Workload workload = new Workload(String.valueOf(file.getFileName()), properties, overridden);
            workload.validate();
            return workload;
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    private static Map<String, String> parse(Path file) throws IOException {
        if (Files.size(file) > MAX_FILE_BYTES) {
            throw new IOException("a workload file may have 1 MB at most");
        }
        String text = IOUtils.toString(XmlStreamReader.builder()
                        .setByteArray(Files.readAllBytes(file))
                        .get())
                .replace('\u00a0', ' ');
        Properties parsed = new Properties();
        parsed.load(new StringReader(text));
        Map<String, String> properties = new TreeMap<>();
        for (String key : parsed.stringPropertyNames()) {
            properties.put(
                    key, parsed.getProperty(key).replaceFirst("\\s#.*", "").strip());
        }
        return properties;
    }

    private void validate() {
        if (!properties.getOrDefault("workload", "CoreWorkload").endsWith("CoreWorkload")) {
            throw new IllegalArgumentException("workload must be site.ycsb.workloads.CoreWorkload");
        }
        if (YCSB_DEFAULT_MIX.keySet().stream().noneMatch(properties::containsKey)) {
            throw new IllegalArgumentException("it sets no proportion, such as readproportion");
        }
        if (share(SCANS) > 0 && length(SHORTEST_SCAN, "1") > mostRecords()) {
            throw new IllegalArgumentException(SHORTEST_SCAN + " is above " + LONGEST_SCAN);
        }
        if (YCSB_DEFAULT_MIX.keySet().stream().mapToDouble(this::share).sum() == 0) {
            throw new IllegalArgumentException("every proportion is 0");
        }
        // YCSB checks the rest when it is set up.
        new Dataset(10, 1).operations(this, false).get();
    }

    private int length(String key, String fallback) {
        String text = properties.getOrDefault(key, fallback);
        if (!text.matches("[1-9]\\d{0,5}")) {
            throw new IllegalArgumentException(key + " must be from 1 to 999999, not '" + text + "'");
        }
        return Integer.parseInt(text);
    }

    private double share(String key) {
        String text = properties.getOrDefault(key, YCSB_DEFAULT_MIX.getOrDefault(key, "0"));
        if (!text.matches("\\d+\\.?\\d*|\\.\\d+")) {
            throw new IllegalArgumentException(key + " must be a number such as 0.5, not '" + text + "'");
        }
        return Double.parseDouble(text);
    }
}
