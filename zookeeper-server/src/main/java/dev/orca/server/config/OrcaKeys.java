package dev.orca.server.config;

import dev.orca.cad.LeaseTimes;
import dev.orca.cad.Mode;
import dev.orca.cad.ReadRule;
import dev.orca.cad.WriteRule;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.zookeeper.common.PathUtils;

/** Turns the {@code orca.*} settings into an {@link OrcaConfig}, or names the first one that is wrong. */
final class OrcaKeys {
    static final String MODE = "orca.mode";
    static final String WRITES = "orca.writes";
    static final String READS = "orca.reads";
    private static final String HEARTBEAT = "orca.heartbeatMs";
    private static final String LEASE = "orca.leaseMs";
    private static final String REMOVAL = "orca.removalMs";
    private static final String FLUSH_INTERVAL = "orca.flushIntervalMs";
    private static final String MAX_BACKLOG = "orca.maxBacklogKb";
    static final String DURABLE_PATHS = "orca.durablePaths";
    private static final String RUN_DIR = "orca.runDir";
    private static final String IO_THREADS = "orca.ioThreads";
    private static final String INDEX_MEMORY = "orca.indexMemoryMb";
    static final String WITNESS = "orca.witness";
    private static final String RESERVE = "orca.witnessReserveMb";
    private static final String SCRUB_INTERVAL = "orca.scrubIntervalMs";
    private static final String ON_DIVERGENCE = "orca.onDivergence";

    static final List<String> NAMES = List.of(
            MODE,
            WRITES,
            READS,
            HEARTBEAT,
            LEASE,
            REMOVAL,
            FLUSH_INTERVAL,
            MAX_BACKLOG,
            DURABLE_PATHS,
            RUN_DIR,
            IO_THREADS,
            INDEX_MEMORY,
            WITNESS,
            RESERVE,
            SCRUB_INTERVAL,
            ON_DIVERGENCE);

    private static final String PROPERTY_PREFIX = "zookeeper.";
    private static final String FROM_PROPERTY = "system property ";
    private static final long MAX_MILLIS = Duration.ofHours(1).toMillis();
    private static final long MAX_SCRUB_MILLIS = Duration.ofDays(7).toMillis();
    private static final long MAX_BACKLOG_KB = 16L << 20;
    private static final int MAX_IO_THREADS = 1024;
    private static final long MAX_MB = 1 << 20;

    private final Map<String, Setting> settings = new LinkedHashMap<>();

    /** Of two settings with one key, the later counts. */
    OrcaKeys(List<Setting> given) {
        for (Setting setting : given) {
            if (!NAMES.contains(setting.key())) {
                throw setting.mistake("unknown key; " + advice(setting));
            }
            settings.put(setting.key(), setting);
        }
    }

    /** Whether the author meant this line for Orca, spelt right or not. */
    static boolean claims(Setting setting) {
        return withoutPrefix(setting.key()).toLowerCase(Locale.ROOT).startsWith("orca.")
                || NearMiss.orcaKey(setting).isPresent();
    }

    /** @throws ConfigMistake for a property that was meant to choose a promise, and would have no effect */
    static List<Setting> systemProperties() {
        List<Setting> given = new ArrayList<>();
        for (String name : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            if (name.startsWith(PROPERTY_PREFIX + "orca.")) {
                given.add(new Setting(FROM_PROPERTY + name, withoutPrefix(name), System.getProperty(name, "")));
            } else {
                NearMiss.promiseProperty(name).ifPresent(key -> {
                    throw new ConfigMistake(
                            FROM_PROPERTY + name + ": it has no effect; did you mean " + PROPERTY_PREFIX + key + "?");
                });
            }
        }
        return given;
    }

    private static String withoutPrefix(String key) {
        return key.startsWith(PROPERTY_PREFIX) ? key.substring(PROPERTY_PREFIX.length()) : key;
    }

    private static String advice(Setting setting) {
        return NearMiss.orcaKey(setting)
                .or(() -> Spelling.nearest(withoutPrefix(setting.key()), NAMES, 4))
                .map(name -> "did you mean " + name + "?")
                .orElse("Orca's keys are " + String.join(", ", NAMES));
    }

    OrcaConfig toConfig() {
        storageKeys();
        Mode preset = choice(MODE, Mode.PRESETS, Mode::name).orElse(Mode.STOCK);
        Mode mode = new Mode(
                choice(WRITES, List.of(WriteRule.values()), WriteRule::configName)
                        .orElse(preset.writes()),
                choice(READS, List.of(ReadRule.values()), ReadRule::configName).orElse(preset.reads()));
        checkOverride(WRITES, mode.writes() != preset.writes());
        checkOverride(READS, mode.reads() != preset.reads());
        OrcaConfig defaults = OrcaConfig.defaults(mode);
        return new OrcaConfig(
                mode,
                leaseTimes(defaults.leaseTimes()),
                millis(FLUSH_INTERVAL).orElse(defaults.flushInterval()),
                number(MAX_BACKLOG, MAX_BACKLOG_KB).map(kb -> kb << 10).orElse(defaults.maxBacklogBytes()),
                setting(DURABLE_PATHS).map(OrcaKeys::znodePaths).orElse(defaults.durablePaths()),
                setting(RUN_DIR).map(OrcaKeys::folder).orElse(defaults.runDir()),
                number(IO_THREADS, MAX_IO_THREADS).map(Long::intValue).orElse(defaults.ioThreads()),
                number(INDEX_MEMORY, MAX_MB).map(mb -> mb << 20).orElse(defaults.indexMemoryBytes()),
                choice(WITNESS, List.of(true, false), String::valueOf).orElse(defaults.witness()),
                number(RESERVE, MAX_MB).map(mb -> mb << 20).orElse(defaults.reserveBytes()));
    }

    /** A file's mode is not undone by a flag that its reader cannot see. */
    private void checkOverride(String key, boolean differs) {
        Setting preset = settings.get(MODE);
        Setting rule = settings.get(key);
        if (differs
                && preset != null
                && rule != null
                && rule.origin().startsWith(FROM_PROPERTY)
                && !preset.origin().startsWith(FROM_PROPERTY)) {
            throw rule.mistake(
                    "it would change the mode at " + preset.origin() + "; remove it, or move it to that file");
        }
    }

    boolean namesMode() {
        return Stream.of(MODE, WRITES, READS).anyMatch(settings::containsKey);
    }

    /** Storage reads its keys from the system properties itself, so it gets them checked and tidied. */
    Map<String, String> storageKeys() {
        Map<String, String> tidied = new LinkedHashMap<>();
        number(SCRUB_INTERVAL, MAX_SCRUB_MILLIS).ifPresent(millis -> tidied.put(SCRUB_INTERVAL, millis.toString()));
        choice(ON_DIVERGENCE, List.of("resync", "report"), name -> name)
                .ifPresent(action -> tidied.put(ON_DIVERGENCE, action));
        return tidied;
    }

    /** Every key, with the value that it was given or that follows from the others. */
    Map<String, Object> inForce() {
        OrcaConfig config = toConfig();
        Map<String, Object> values = new LinkedHashMap<>();
        values.put(MODE, config.mode().name());
        values.put(WRITES, config.mode().writes().configName());
        values.put(READS, config.mode().reads().configName());
        values.put(HEARTBEAT, config.leaseTimes().heartbeat().toMillis());
        values.put(LEASE, config.leaseTimes().lease().toMillis());
        values.put(REMOVAL, config.leaseTimes().removal().toMillis());
        values.put(FLUSH_INTERVAL, config.flushInterval().toMillis());
        values.put(MAX_BACKLOG, config.maxBacklogBytes() >> 10);
        values.put(DURABLE_PATHS, String.join(",", config.durablePaths()));
        values.put(RUN_DIR, config.runDir().toString());
        values.put(IO_THREADS, config.ioThreads());
        values.put(INDEX_MEMORY, config.indexMemoryBytes() >> 20);
        values.put(WITNESS, config.witness());
        values.put(RESERVE, config.reserveBytes() >> 20);
        values.put(
                SCRUB_INTERVAL,
                number(SCRUB_INTERVAL, MAX_SCRUB_MILLIS).orElse(OrcaConfig.DEFAULT_SCRUB_INTERVAL.toMillis()));
        values.put(ON_DIVERGENCE, storageKeys().getOrDefault(ON_DIVERGENCE, "resync"));
        return values;
    }

    Optional<Setting> setting(String key) {
        return Optional.ofNullable(settings.get(key));
    }

    private LeaseTimes leaseTimes(LeaseTimes defaults) {
        Duration heartbeat = millis(HEARTBEAT).orElse(defaults.heartbeat());
        Duration lease = millis(LEASE).orElse(withinRange(LeaseTimes.leaseFor(heartbeat)));
        Duration removal = millis(REMOVAL).orElse(withinRange(LeaseTimes.removalFor(lease)));
        try {
            return new LeaseTimes(heartbeat, lease, removal);
        } catch (IllegalArgumentException e) {
            Setting culprit = Stream.of(removal.compareTo(lease) <= 0 ? REMOVAL : HEARTBEAT, LEASE, HEARTBEAT)
                    .map(settings::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow(() -> e);
            throw culprit.mistake("%s (%s=%d, %s=%d, %s=%d)"
                    .formatted(
                            e.getMessage(),
                            HEARTBEAT,
                            heartbeat.toMillis(),
                            LEASE,
                            lease.toMillis(),
                            REMOVAL,
                            removal.toMillis()));
        }
    }

    private static Duration withinRange(Duration derived) {
        return Duration.ofMillis(Math.min(derived.toMillis(), MAX_MILLIS));
    }

    private <T> Optional<T> choice(String key, List<T> choices, Function<T, String> name) {
        List<String> names = choices.stream().map(name).toList();
        return setting(key).map(setting -> {
            int index = names.indexOf(setting.bareValue().toLowerCase(Locale.ROOT));
            if (index < 0) {
                throw setting.expected("one of " + String.join(", ", names));
            }
            return choices.get(index);
        });
    }

    private Optional<Duration> millis(String key) {
        return number(key, MAX_MILLIS).map(Duration::ofMillis);
    }

    private Optional<Long> number(String key, long max) {
        return setting(key).map(setting -> ZooKeeperKeys.wholeNumber(setting, 1, max));
    }

    private static List<String> znodePaths(Setting setting) {
        List<String> paths = new ArrayList<>();
        for (String item : setting.bareValue().split(",", -1)) {
            String path = Setting.trim(item).replaceFirst("(?<=.)/$", "");
            if (path.isEmpty()) {
                continue;
            }
            // "/a /b" and "/a;/b" are valid single paths, but would silently leave /a and /b unprotected.
            if (path.matches("(?s).*[\\h;]/.*") || !isZnodePath(path)) {
                throw setting.expected("znode paths with commas between them, such as /locks,/config");
            }
            paths.add(path);
        }
        return List.copyOf(paths);
    }

    private static boolean isZnodePath(String path) {
        try {
            PathUtils.validatePath(path);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static Path folder(Setting setting) {
        if (setting.bareValue().isEmpty()) {
            throw setting.expected("a folder");
        }
        try {
            return Path.of(setting.bareValue());
        } catch (InvalidPathException e) {
            throw setting.expected("a folder name that this system's locale can spell");
        }
    }
}
