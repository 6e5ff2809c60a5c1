package dev.orca.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Server;
import java.io.InputStream;
import java.net.URI;
import org.junit.jupiter.api.Test;

class ShownSettingsTest {
    @Test
    void bothCommandsShowWhatIsSetAndWhatFollowsFromIt() throws Exception {
        int adminPort = ExtraPort.reserve();
        try (Ensemble ensemble = Rig.builder(Rig.emptyFolder("settings"))
                .voters(1)
                .mode(Mode.CAD)
                .config("orca.heartbeatMs", "100 # a comment")
                .jvmOptions("-Dzookeeper.orca.onDivergence=report")
                .config("admin.enableServer", true)
                .config("admin.serverPort", adminPort)
                .start()) {
            Server server = ensemble.server(1);
            URI command = URI.create("http://127.0.0.1:" + adminPort + "/commands/configuration");
            try (InputStream json = command.toURL().openStream()) {
                assertThat(new String(json.readAllBytes(), UTF_8))
                        .contains("\"tick_time\" : 500", "\"orca.mode\" : \"cad\"", "\"orca.leaseMs\" : 400")
                        .contains("\"orca.onDivergence\" : \"report\"", "\"orca.durablePaths\" : \"\"");
            }

            String conf = server.command("conf");
            assertThat(conf).startsWith("clientPort=").containsSubsequence("\norca.leaseMs=400\n", "membership:");
            // Solr reports any other line as a fault of the ensemble.
            assertThat(conf.lines()).allMatch(line -> line.split("=").length >= 2 || line.startsWith("membership:"));
        }
    }
}
