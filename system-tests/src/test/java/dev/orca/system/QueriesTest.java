package dev.orca.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.orca.cad.Mode;
import dev.orca.client.Child;
import dev.orca.client.NotOrcaException;
import dev.orca.client.OrcaClient;
import dev.orca.client.Query;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

class QueriesTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Query FAILED =
            Query.childrenOf("/jobs").where("run.state", "failed").pageSize(7);

    @Test
    void everyServerFindsTheSameWithAnIndexOrWithoutAndZooKeeperIsToldApart() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                        .mode(Mode.LINEARIZABLE)
                        .observers(1)
                        .eachServer(server -> server.setConfig("orca.ioThreads", 1 + server.id() % 2))
                        .eachServer(server -> server.setFlavor(server.id() == 4 ? Flavor.ZOOKEEPER : server.flavor()))
                        .start();
                ZooKeeper writer = ensemble.server(1).connect()) {
            writer.addAuthInfo("digest", "owner:x".getBytes(UTF_8));
            for (String path : List.of(
                    "/app", "/app/jobs", "/zookeeper/orca", "/zookeeper/orca/indexes", "/zookeeper/orca/indexes/bad")) {
                create(writer, path, "");
            }
            create(
                    writer,
                    "/zookeeper/orca/indexes/state",
                    "{\"parent\":\"/app/jobs\",\"field\":\"run.state\",\"servers\":[2,3]}");
            writer.create(
                    "/app/jobs/hidden",
                    job("failed").getBytes(UTF_8),
                    ZooDefs.Ids.CREATOR_ALL_ACL,
                    CreateMode.PERSISTENT);
            Set<String> failed = new TreeSet<>();
            for (int i = 0; i < 60; i++) {
                create(writer, "/app/jobs/j &%." + i, i % 3 == 0 ? "not JSON" : job("done"));
            }
            for (Server server : ensemble.voters()) {
                await().atMost(PATIENCE)
                        .until(() -> server.metric("zk_orca_indexes_failing") == 1
                                && server.metric("zk_orca_indexes_ready") == (server.id() == 1 ? 0 : 1));
                try (OrcaClient reader = OrcaClient.connect(server.address() + "/app", PATIENCE)) {
                    for (int i = server.id(); i < 60; i += 4) {
                        writer.setData("/app/jobs/j &%." + i, job("failed").getBytes(UTF_8), -1);
                        failed.add("j &%." + i);
                        assertThat(reader.query(FAILED).map(Child::name)).containsExactlyElementsOf(failed);
                    }
                    assertThat(server.metric("zk_orca_queries_indexed"))
                            .isEqualTo(server.id() == 1 ? 0 : server.metric("zk_orca_queries"));
                }
            }
            try (OrcaClient reader = OrcaClient.connect(ensemble.server(2).address() + "/app", PATIENCE)) {
                refusesWhatItMust(reader);
                seesThroughAForgedReply(writer, reader);
                byte[] large = new byte[1_000_000];
                writer.create("/app/jobs/large", large, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
                Child found = reader.query(
                                Query.childrenOf("/jobs").prefix("l").withData().withStat())
                        .findAny()
                        .orElseThrow();
                assertThat(found.data()).isEqualTo(large);
                assertThat(found.stat()).isEqualTo(writer.exists("/app/jobs/large", false));
                assertThat(reader.query(Query.childrenOf("/jobs").withStat())
                                .findFirst()
                                .orElseThrow()
                                .stat())
                        .isEqualTo(writer.exists("/app/jobs/j &%.0", false));
            }
            try (OrcaClient upstream = OrcaClient.connect(ensemble.server(4).address() + "/app", PATIENCE)) {
                assertThatThrownBy(() -> upstream.query(FAILED)).isInstanceOf(NotOrcaException.class);
                assertThat(ensemble.server(4).metric("zk_digest_mismatches_count"))
                        .isZero();
            }
        }
    }

    private static void seesThroughAForgedReply(ZooKeeper writer, OrcaClient reader) throws Exception {
        for (String path : List.of(
                "/app/zookeeper", "/app/zookeeper/orca", "/app/zookeeper/orca/query", "/app" + Query.childrenOf("/"))) {
            create(writer, path, "{\"children\":[]}");
        }
        assertThatThrownBy(() -> reader.query(Query.childrenOf("/"))).hasMessageContaining("has created a znode");
    }

    private static void refusesWhatItMust(OrcaClient reader) {
        assertThatThrownBy(() -> reader.query(Query.childrenOf("/none")))
                .isInstanceOf(KeeperException.NoNodeException.class);
        assertThatThrownBy(() -> reader.query(Query.childrenOf("/jobs/hidden")))
                .isInstanceOf(KeeperException.NoAuthException.class);
        assertThatThrownBy(() -> reader.query(FAILED.pageSize(0))).hasMessageContaining("limit: expected 1 to");
        assertThatThrownBy(() -> reader.zooKeeper().getData(FAILED.toString(), true, null))
                .isInstanceOf(KeeperException.BadArgumentsException.class);
    }

    private static String job(String state) {
        return "{\"run\":{\"state\":\"" + state + "\"}}";
    }

    private static void create(ZooKeeper client, String path, String value) throws Exception {
        client.create(path, value.getBytes(UTF_8), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }
}
