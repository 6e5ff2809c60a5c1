package dev.orca.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orca.bench.result.ScaleCase;
import dev.orca.bench.result.ScaleFindings;
import dev.orca.bench.result.ScaleRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Every case of {@code orca bench scale} among more observers than one burst serves, without timing. */
@EnabledOnOs(OS.LINUX)
class ScaleTest {
    static final String QUICKLY =
            " --sessions-each 20 --duration 200ms --warm-up 0 --patience 1m --jvm-option=-XX:TieredStopAtLevel=1";

    /** Runs one system with 60 observers, and checks all that does not depend on speed. */
    static List<ScaleRun> runAllCases(String system, Path folder) throws IOException {
        Path json = folder.resolve("scale.json");
        Path html = folder.resolve("scale.html");

        Bench bench = Bench.run("scale --learners 60 --systems " + system + QUICKLY, "--json", json, "--html", html);

        assertThat(json).as(bench.err()).exists();
        List<ScaleRun> runs =
                new ObjectMapper().readValue(json.toFile(), ScaleFindings.class).runs();
        assertThat(runs).as(bench.err()).extracting(ScaleRun::scaleCase).containsExactly(ScaleCase.values());
        assertThat(runs).extracting(ScaleRun::mishaps).allSatisfy(mishaps -> {
            assertThat(mishaps.unfinished()).isEmpty();
            assertThat(mishaps.lostSessions()).isZero();
            assertThat(mishaps.wrongValues()).isZero();
        });
        assertThat(bench.out()).contains("All sessions expire");
        assertThat(html).content().contains("<svg", "Longest step");
        assertThat(ProcessHandle.current().descendants().filter(ProcessHandle::isAlive))
                .isEmpty();
        return runs;
    }

    @Test
    void noObserverCostsTheLeaderAThread(@TempDir Path folder) throws IOException {
        // About 60 are its own.
        assertThat(runAllCases("orca", folder))
                .allSatisfy(run -> assertThat(run.threads()).isBetween(10, 100));
    }
}
