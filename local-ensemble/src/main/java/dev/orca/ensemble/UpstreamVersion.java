package dev.orca.ensemble;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes.Name;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Orca's jar patches one version of ZooKeeper's, and an application's build may have picked another. Servers would then
 * die of a linkage error, or never serve.
 */
final class UpstreamVersion {
    private static final Pattern JAR_NAME =
            Pattern.compile("(zookeeper|zookeeper-jute)-([0-9]+\\.[0-9]+\\.[0-9]+)\\.jar");
    private static final int[] OLDEST_WITH_FITTING_LIBRARIES = {3, 9, 3};

    private UpstreamVersion() {}

    /** The class path with the ZooKeeper that its first entry names, which is Orca's server jar if it is Orca's. */
    static List<Path> align(List<Path> classPath) throws IOException {
        return namedByManifest(classPath.get(0))
                .map(version -> classPath.stream()
                        .map(entry -> inVersion(entry, version))
                        .toList())
                .orElse(classPath);
    }

    /** Installing Orca has put the right version beside the other one, in Maven's repository. */
    private static Path inVersion(Path entry, String version) {
        Matcher name = JAR_NAME.matcher(String.valueOf(entry.getFileName()));
        if (!name.matches() || name.group(2).equals(version)) {
            return entry;
        }
        Path right = entry.resolveSibling("../%2$s/%1$s-%2$s.jar".formatted(name.group(1), version))
                .normalize();
        int[] found = Stream.of(name.group(2).split("\\."))
                .mapToInt(Integer::parseInt)
                .toArray();
        if (Arrays.compare(found, OLDEST_WITH_FITTING_LIBRARIES) < 0 || !Files.isRegularFile(right)) {
            throw new EnsembleException("Orca's servers need ZooKeeper " + version + ", but the class path has "
                    + name.group(2) + "; depend on org.apache.zookeeper:zookeeper:" + version);
        }
        return right;
    }

    private static Optional<String> namedByManifest(Path entry) throws IOException {
        if (!Files.isRegularFile(entry)) {
            return Optional.empty();
        }
        try (JarFile jar = new JarFile(entry.toFile())) {
            return Optional.ofNullable(jar.getManifest())
                    .map(manifest -> manifest.getMainAttributes().getValue(Name.CLASS_PATH))
                    .map(JAR_NAME::matcher)
                    .filter(Matcher::find)
                    .map(name -> name.group(2));
        }
    }
}
