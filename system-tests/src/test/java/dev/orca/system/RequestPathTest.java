package dev.orca.system;

import static dev.orca.system.Cluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.zookeeper.ZooDefs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Orca's own request pipeline keeps what ZooKeeper's does. Upstream runs the same tests, as the reference. */
@ParameterizedClass
@CsvSource({"cad, Netty", "cad-async, NIO", "linearizable, Netty", "stock, NIO", "zookeeper, NIO"})
class RequestPathTest {
    private static final int OUTSTANDING_LIMIT = 40;

    private static Cluster cluster;

    @Parameter(0)
    String flavorName;

    @Parameter(1)
    String factory;

    private Server leader;
    private Server follower;
    private String root;

    @BeforeParameterizedClassInvocation
    static void start(String flavorName, String factory) throws IOException {
        cluster = new Cluster(
                "requests",
                Flavor.named(flavorName),
                builder -> builder.config(
                                "serverCnxnFactory", "org.apache.zookeeper.server." + factory + "ServerCnxnFactory")
                        .config("audit.enable", true)
                        .config("enforceQuota", true)
                        .config("globalOutstandingLimit", OUTSTANDING_LIMIT));
    }

    @AfterParameterizedClassInvocation
    static void close() {
        cluster.close();
    }

    @BeforeEach
    void createRoot() {
        leader = cluster.heal();
        follower = cluster.ensemble.followers().get(0);
        root = cluster.newPath();
        cluster.on(follower).create(root, "").ok();
    }

    /** A read sees exactly the writes before it in its session: none later, though they are sent without waiting. */
    @Test
    void pipelinedRequestsTakeEffectInTheOrderSent() {
        Random random = new Random(1);
        List<Reply> replies = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        List<Client> clients =
                cluster.ensemble.servers().stream().map(cluster::on).toList();
        String[] values = new String[clients.size()];
        for (int step = 0; step < 1500; step++) {
            int who = random.nextInt(clients.size());
            Client client = clients.get(who);
            String path = root + "/" + who;
            String value = "v" + step;
            boolean exists = values[who] != null;
            switch (random.nextInt(10)) {
                case 0, 1 -> {
                    replies.add(client.create(path, value));
                    expected.add(exists ? "NODEEXISTS" : path);
                    values[who] = exists ? values[who] : value;
                }
                case 2, 3, 4 -> {
                    replies.add(client.set(path, value));
                    expected.add(exists ? Reply.OK : Reply.NO_NODE);
                    values[who] = exists ? value : null;
                }
                case 5 -> {
                    boolean sync = random.nextBoolean();
                    replies.add(sync ? client.sync() : client.delete(path));
                    expected.add(sync || exists ? Reply.OK : Reply.NO_NODE);
                    values[who] = sync ? values[who] : null;
                }
                default -> {
                    replies.add(client.get(path));
                    expected.add(exists ? values[who] : Reply.NO_NODE);
                }
            }
        }

        assertThat(replies.stream().map(Reply::await)).isEqualTo(expected);
    }

    @Test
    void anAclBindsReadsAndWritesOnEveryServer() {
        Client owner = cluster.newClient(follower);
        owner.zk().addAuthInfo("digest", "owner:secret".getBytes(UTF_8));
        owner.setAcl(root, ZooDefs.Ids.CREATOR_ALL_ACL).ok();

        for (Server server : cluster.ensemble.servers()) {
            Client stranger = cluster.on(server);
            stranger.sync().ok();
            assertThat(List.of(stranger.get(root), stranger.children(root), stranger.set(root, "theirs")))
                    .allSatisfy(reply -> assertThat(reply.await()).isEqualTo("NOAUTH"));
        }
        owner.set(root, "mine").ok();
        assertThat(owner.get(root).await()).isEqualTo("mine");
    }

    @Test
    void aHardQuotaRefusesTheWriteThatExceedsIt() {
        Client client = cluster.on(follower);
        String quota = "/zookeeper/quota" + root;
        client.create(quota, "").ok();
        client.create(quota + "/zookeeper_limits", "count=-1,bytes=-1=;countHardLimit=3")
                .ok();
        client.create(quota + "/zookeeper_stats", "count=0,bytes=0").ok();

        client.create(root + "/a", "").ok();
        client.create(root + "/b", "").ok();

        assertThat(client.create(root + "/c", "").await()).isEqualTo("QUOTAEXCEEDED");
        assertThat(client.get(quota + "/zookeeper_stats").await()).startsWith("count=3,");
    }

    @Test
    void theAuditLogRecordsWritesAndTheirResults() {
        Client client = cluster.on(follower);

        client.create(root + "/audited", "").ok();
        client.delete(root + "/absent").await();

        eventually()
                .untilAsserted(() -> assertThat(follower.log())
                        .containsPattern("operation=create\tznode=" + root + "/audited\t.*result=success")
                        .containsPattern("operation=delete\tznode=" + root + "/absent\t.*result=failure"));
    }

    /** Writes under a version wait for the disk in every mode; SAUCR's wait because a follower is silent. */
    @Test
    void aServerStopsReadingFromAClientWhoseRepliesPileUp() {
        // A connection may have 1,000 replies waiting, and 256 KB of requests.
        int requests = 3000;
        Client client = cluster.on(leader);
        String value = "x".repeat(2000);
        long receivedBefore = leader.metric("zk_packets_received");
        cluster.hangDisks();
        if (flavorName.equals("linearizable")) {
            follower.pause();
        }

        List<Reply> replies = IntStream.range(0, requests)
                .mapToObj(version -> client.set(root, value, version))
                .toList();

        eventually().until(() -> leader.metric("zk_packets_received") - receivedBefore >= OUTSTANDING_LIMIT / 2);
        Reply.assertHeld(replies);
        assertThat(leader.metric("zk_packets_received") - receivedBefore).isLessThan(requests / 2);
        cluster.heal();
        replies.forEach(Reply::ok);
    }

    @Test
    void stockMetricsCountTheRequests() {
        Client client = cluster.on(follower);
        List<String> keys = List.of(
                "zk_packets_received",
                "zk_packets_sent",
                "zk_cnt_readlatency",
                "zk_cnt_updatelatency",
                "zk_znode_count");
        List<Long> before = keys.stream().map(follower::metric).toList();

        for (int i = 0; i < 20; i++) {
            client.create(root + "/" + i, "").ok();
            client.get(root + "/" + i).ok();
        }

        for (int i = 0; i < keys.size(); i++) {
            String key = keys.get(i);
            long least = before.get(i) + 20;
            eventually().alias(key).until(() -> follower.metric(key) >= least);
        }
    }
}
