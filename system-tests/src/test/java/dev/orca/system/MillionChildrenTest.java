package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.JvmPreset;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

/** Unmodified clients, under the default {@code jute.maxbuffer}, page through a list that ZooKeeper cannot send. */
class MillionChildrenTest {
    private static final int CHILDREN = 1_000_000;
    private static final int BATCH = 2000;

    private interface Getter {
        byte[] get(String path) throws Exception;
    }

    @Test
    void eachChildThatStaysComesExactlyOnceWhileOthersComeAndGo() throws Exception {
        try (Ensemble ensemble = Ensemble.builder()
                        .mode(Mode.LINEARIZABLE)
                        .jvm(JvmPreset.PLAIN)
                        .jvmOptions("-Xmx1g")
                        .start();
                ZooKeeper writer = ensemble.awaitLeader().connect();
                ZooKeeper stock = ensemble.followers().get(0).connect();
                CuratorFramework curator = CuratorFrameworkFactory.builder()
                        .connectString(ensemble.connectString())
                        .namespace("app")
                        .retryPolicy(new RetryOneTime(1))
                        .build()) {
            writer.multi(List.of(create("/app"), create("/app/q")));
            for (int from = 0; from < CHILDREN; from += BATCH) {
                writer.multi(IntStream.range(from, from + BATCH)
                        .mapToObj(i -> create("/app/q/" + name(i)))
                        .toList());
            }
            curator.start();

            pageThrough(path -> stock.getData("/app" + path, false, null), writer);
            pageThrough(path -> curator.getData().forPath(path), writer);
        }
    }

    private static void pageThrough(Getter client, ZooKeeper writer) throws Exception {
        Random random = new Random(1);
        List<String> passing = List.of();
        int staying = 0;
        String last = "";
        for (String after = ""; after != null; ) {
            JsonNode page =
                    new ObjectMapper().readTree(client.get("/q/zookeeper/orca/query/limit=10000&after=" + after));
            for (String name : page.findValuesAsText("name")) {
                assertThat(name.compareTo(last)).isPositive();
                last = name;
                if (!name.endsWith("x")) {
                    assertThat(name).isEqualTo(name(staying++));
                }
            }
            after = page.path("next").asText(null);
            writer.multi(passing.stream().map(path -> Op.delete(path, -1)).toList());
            // One of them is the next page's first, and some become cursors that are gone when they are used.
            passing = IntStream.concat(IntStream.of(staying), random.ints(after == null ? 0 : 3000, 0, CHILDREN))
                    .distinct()
                    .skip(after == null ? 1 : 0)
                    .mapToObj(i -> "/app/q/" + name(i) + "x")
                    .toList();
            writer.multi(passing.stream().map(MillionChildrenTest::create).toList());
        }
        assertThat(staying).isEqualTo(CHILDREN);
    }

    private static String name(int number) {
        return "job-" + (CHILDREN + number);
    }

    private static Op create(String path) {
        return Op.create(path, null, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }
}
