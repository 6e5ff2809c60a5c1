package dev.orca.compat;

import static org.awaitility.Awaitility.await;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;
import org.awaitility.core.ConditionFactory;

/** A running ensemble that server 3 leads. Its logs stay under {@code target/ensembles}. */
final class Rig implements AutoCloseable {
    static final Duration LIMIT = Duration.ofSeconds(90);

    final Ensemble ensemble;

    Rig(String name, Lineup lineup, Consumer<EnsembleBuilder> adjust) throws IOException {
        EnsembleBuilder builder = builder(emptyFolder(name + "-" + lineup))
                .flavor(lineup.leader())
                .eachServer(server -> server.setFlavor(lineup.flavorOf(server.id())));
        adjust.accept(builder);
        ensemble = builder.build();
        try {
            // Among equal logs the highest id wins, and without server 3 there is no quorum yet.
            List<Server> first = List.of(ensemble.server(2), ensemble.server(3));
            for (Server founder : first) {
                // Without this file, empty servers may wait to hear from every voter.
                Files.createFile(Files.createDirectories(founder.dataDir()).resolve("initialize"));
            }
            ensemble.launch(first);
            ensemble.awaitServing(first);
            ensemble.start();
            lineup.mode().ifPresent(ensemble::awaitMode);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Short ticks make elections and expiry prompt, and high limits let a busy machine be slow. */
    static EnsembleBuilder builder(Path folder) {
        return Ensemble.builder()
                .folder(folder)
                .timeout(LIMIT)
                .config("tickTime", 500)
                .config("initLimit", 60)
                .config("syncLimit", 60)
                .config("maxSessionTimeout", 600_000)
                .config("preAllocSize", 256)
                .eachServer(server -> server.setConfig("orca.ioThreads", 1 + server.id() % 2))
                .config("fastleader.maxNotificationInterval", 1000);
    }

    static Path emptyFolder(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "ensembles", "compat-" + name));
        PathUtils.cleanDirectory(folder);
        return folder.toAbsolutePath();
    }

    static ConditionFactory eventually() {
        return await().atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread();
    }

    Server server(int id) {
        return ensemble.server(id);
    }

    @Override
    public void close() {
        ensemble.kill(ensemble.servers());
        ensemble.close();
    }
}
