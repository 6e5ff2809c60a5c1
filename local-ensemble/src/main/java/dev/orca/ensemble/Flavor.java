package dev.orca.ensemble;

import dev.orca.cad.Mode;
import dev.orca.cad.ReadRule;
import dev.orca.cad.WriteRule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a server runs: Orca in some mode, from this build or from another release, or the unpatched upstream jar. */
public final class Flavor {
    /** Upstream as it ships. */
    public static final Flavor ZOOKEEPER = new Flavor("zookeeper", null, Map.of(), null);

    /** Upstream with {@code forceSync=no}. */
    public static final Flavor ZOOKEEPER_NOSYNC = new Flavor("zookeeper-nosync", null, Map.of("forceSync", "no"), null);

    private final String name;
    private final @Nullable Mode mode;
    private final Map<String, String> config;
    private final @Nullable Path distribution;

    private Flavor(String name, @Nullable Mode mode, Map<String, String> config, @Nullable Path distribution) {
        this.name = name;
        this.mode = mode;
        this.config = config;
        this.distribution = distribution;
    }

    public static Flavor orca(Mode mode) {
        Map<String, String> config = Mode.PRESETS.contains(mode)
                ? Map.of("orca.mode", mode.name())
                : Map.of(
                        "orca.writes", mode.writes().configName(),
                        "orca.reads", mode.reads().configName());
        return new Flavor(mode.name(), mode, config, null);
    }

    /**
     * Orca as it is in an unpacked distribution, which may be of another release.
     *
     * @throws IllegalArgumentException if the folder holds none
     */
    public static Flavor release(Mode mode, Path distribution) {
        Path folder = distribution.toAbsolutePath();
        if (!Files.isDirectory(folder.resolve(ClassPaths.UPSTREAM_FOLDER))) {
            throw new IllegalArgumentException(
                    distribution + " is no unpacked Orca distribution: it lacks " + ClassPaths.UPSTREAM_FOLDER);
        }
        return new Flavor(mode.name() + " from " + folder, mode, orca(mode).config, folder);
    }

    /**
     * The flavor with this {@link #name}, such as {@code cad}, {@code disk+active-set} or {@code zookeeper-nosync}.
     *
     * @throws IllegalArgumentException with the names that exist
     */
    public static Flavor named(String name) {
        List<Flavor> all = new ArrayList<>();
        for (WriteRule writes : WriteRule.values()) {
            for (ReadRule reads : ReadRule.values()) {
                all.add(orca(new Mode(writes, reads)));
            }
        }
        all.add(ZOOKEEPER);
        all.add(ZOOKEEPER_NOSYNC);
        return all.stream()
                .filter(flavor -> flavor.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("unknown mode '" + name + "', expected one of " + all));
    }

    public String name() {
        return name;
    }

    /** Empty for upstream. */
    public Optional<Mode> mode() {
        return Optional.ofNullable(mode);
    }

    public boolean isOrca() {
        return mode != null;
    }

    /** Empty for what is on our own class path. */
    Optional<Path> distribution() {
        return Optional.ofNullable(distribution);
    }

    Map<String, String> config() {
        return config;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Flavor flavor && name.equals(flavor.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
