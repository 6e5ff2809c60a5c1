package dev.orca.bench.stress;

import dev.orca.ensemble.EnsembleBuilder;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One overload or outage.
 *
 * @param needs what it asks of the ensemble beyond the defaults
 */
public record Scenario(String name, String description, Consumer<EnsembleBuilder> needs, Script script) {
    /** Prepares its data, and then calls {@link Stage#observe}. */
    public interface Script {
        Outcome play(Stage stage) throws IOException, InterruptedException;
    }

    Scenario(String name, String description, Script script) {
        this(name, description, builder -> {}, script);
    }

    public static List<Scenario> all() {
        return Stream.of(DearReads.ALL, ManyClients.ALL, SlowServers.ALL, Outages.ALL)
                .flatMap(List::stream)
                .toList();
    }
}
