package dev.orca.cli;

import dev.orca.cli.status.Endpoint;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;

/** The folder of an {@code orca up} ensemble, with the note by which the other commands find its servers. */
record UpFolder(Path path) {
    private static final String FORMAT_VERSION = "1";

    static UpFolder byDefault() {
        String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return new UpFolder(Path.of(home, ".orca", "ensemble"));
    }

    boolean holdsEnsemble() {
        return Files.isRegularFile(note());
    }

    List<Endpoint> endpoints() {
        return Endpoint.parseAll(read("servers"));
    }

    /** They come last among the {@link #endpoints}. */
    int witnesses() {
        String count = load().getProperty("witnesses", "0");
        if (!count.matches("\\d")) {
            throw damaged();
        }
        return Integer.parseInt(count);
    }

    /** In the order of {@link #endpoints}. */
    List<Path> dataDirs() {
        return Arrays.stream(read("dataDirs").split(",")).map(path::resolve).toList();
    }

    void remember(Ensemble ensemble) throws IOException {
        Properties properties = new Properties();
        properties.setProperty("version", FORMAT_VERSION);
        properties.setProperty(
                "servers", ensemble.servers().stream().map(Server::address).collect(Collectors.joining(",")));
        properties.setProperty(
                "witnesses", Integer.toString(ensemble.witnesses().size()));
        properties.setProperty(
                "dataDirs",
                ensemble.servers().stream()
                        .map(Server::dataDir)
                        .map(dataDir -> ensemble.folder().relativize(dataDir).toString())
                        .collect(Collectors.joining(",")));
        Path next = path.resolve("up.next");
        try (Writer out = Files.newBufferedWriter(next)) {
            properties.store(out, "Written by orca up");
        }
        Files.move(next, note(), StandardCopyOption.ATOMIC_MOVE);
    }

    private String read(String key) {
        Properties properties = load();
        String value = properties.getProperty(key);
        if (value == null || !FORMAT_VERSION.equals(properties.getProperty("version"))) {
            throw damaged();
        }
        return value;
    }

    private Properties load() {
        if (!holdsEnsemble()) {
            throw new IllegalArgumentException(path + " holds no ensemble of `orca up`");
        }
        Properties properties = new Properties();
        try (Reader in = Files.newBufferedReader(note())) {
            properties.load(in);
        } catch (IOException e) {
            throw new Failure("cannot read " + note());
        }
        return properties;
    }

    private Failure damaged() {
        return new Failure(note() + " is damaged or from another version; delete it, and `orca up` writes it again");
    }

    private Path note() {
        return path.resolve("up.properties");
    }
}
