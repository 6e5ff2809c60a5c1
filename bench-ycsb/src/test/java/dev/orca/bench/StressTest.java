package dev.orca.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.bench.stress.Outcome;
import dev.orca.bench.stress.Scenario;
import dev.orca.bench.stress.Stage;
import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every case of {@code orca bench stress}, small, one after the other on the same servers. */
class StressTest {
    private static Ensemble ensemble;

    static Stream<Named<Scenario>> scenarios() {
        return Scenario.all().stream().map(scenario -> Named.of(scenario.name(), scenario));
    }

    @BeforeAll
    static void start() {
        EnsembleBuilder builder = Ensemble.builder().mode(Mode.LINEARIZABLE);
        Scenario.all().forEach(scenario -> scenario.needs().accept(builder));
        ensemble = builder.start();
    }

    @AfterAll
    static void stop() {
        ensemble.close();
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void costsNoElectionSessionOrServer(Scenario scenario) throws Exception {
        try (Stage stage = new Stage(ensemble, Stage.Size.SMALL, scenario.name())) {
            Outcome outcome = scenario.script().play(stage);

            assertThat(outcome).matches(Outcome::unharmed);
            assertThat(outcome.writeMicros().getTotalCount()).isPositive();
            assertThat(outcome.readMicros().getTotalCount()).isPositive();
        }
    }
}
