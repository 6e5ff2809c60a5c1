package dev.orca.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.ensemble.Ensemble;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

class QueryCommandTest {
    @Test
    void declaresAnIndexQueriesAndShowsOneThatIsBad() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                        .voters(1)
                        .config("standaloneEnabled", true)
                        .start();
                ZooKeeper client = ensemble.connect()) {
            String server = "--server=" + ensemble.connectString();
            Map<String, String> values = new TreeMap<>(
                    Map.of("/jobs", "", "/jobs/a", "{\"n\":1.0,\n\"url\":\"x:/y\"}", "/jobs/b", "{\"n\":2}"));
            for (Map.Entry<String, String> value : values.entrySet()) {
                client.create(
                        value.getKey(),
                        value.getValue().getBytes(UTF_8),
                        ZooDefs.Ids.OPEN_ACL_UNSAFE,
                        CreateMode.PERSISTENT);
            }
            Orca.run("index", "create", "n", "/jobs", "n", server).assertExit(0);
            assertThat(Orca.run("index", "create", "n", "/jobs", "url", server).assertExit(1))
                    .contains("another index named n");
            assertThat(Orca.run("index", "create", "m", "/jobs", "a..b", server).assertExit(2))
                    .contains("its field must be");
            client.create(
                    "/zookeeper/orca/indexes/typo", new byte[1], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(
                            () -> assertThat(Orca.run("index", "list", server).assertExit(0))
                                    .containsPattern("/jobs +n .* ready")
                                    .contains("badly declared"));

            assertThat(Orca.run("status", server).assertExit(0))
                    .contains("index typo is badly declared: it must be a JSON object");
            assertThat(Orca.run("query", "/jobs", "--where", "n:1", "--where", "url:x:/y", "--with", "data", server)
                            .assertExit(0))
                    .isEqualTo("a\t{\"n\":1.0, \"url\":\"x:/y\"}\n");
            assertThat(Orca.run("query", "/", "--after", "a", "--json", "--with", "stat", server + "/jobs")
                            .assertExit(0))
                    .startsWith("{\"name\":\"b\",\"stat\":{\"czxid\":")
                    .hasLineCount(1);
            assertThat(Orca.run("query", "/none", server).assertExit(1)).contains("NoNode for /none");
            Orca.run("index", "drop", "n", server).assertExit(0);
            Orca.run("index", "drop", "n", server).assertExit(1);
        }
    }
}
