package dev.orca.system;

import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** While no disk completes an fsync, a reply that reveals a new change waits, and no other reply does. */
@ParameterizedClass
@ValueSource(strings = {"cad", "cad-async"})
class HeldRepliesTest {
    private static Cluster cluster;

    /** One for each request of a test, or the first held reply would hold the rest. They take turns on the servers. */
    private static List<Client> clients;

    @Parameter
    String mode;

    private Client writer;
    private String root;

    @BeforeParameterizedClassInvocation
    static void start(String mode) throws IOException {
        cluster = new Cluster(
                "held", Flavor.named(mode), builder -> builder.observers(1).config("orca.durablePaths", "/durable"));
        cluster.heal();
        List<Server> servers = cluster.ensemble.servers();
        clients = IntStream.range(0, 11)
                .mapToObj(i -> cluster.newClient(servers.get(i % servers.size())))
                .toList();
        clients.get(0).create("/durable", "").ok();
    }

    @AfterParameterizedClassInvocation
    static void close() {
        cluster.close();
    }

    @BeforeEach
    void writeDurableNodes() {
        writer = cluster.on(cluster.heal());
        root = cluster.newPath();
        for (String node : List.of("", "/data", "/deleted", "/parent", "/quiet", "/versioned")) {
            writer.create(root + node, "old").ok();
        }
        writer.sync().ok();
    }

    @Test
    void everyReadOfAChangeWaits() {
        long heldBefore = readsHeld();
        cluster.hangDisks();
        writer.set(root + "/data", "new").ok();
        writer.delete(root + "/deleted").ok();
        writer.create(root + "/parent/child", "").ok();
        // Once its own write is answered, a client's server has applied those above.
        clients.forEach(client -> client.set(root + "/versioned", "").ok());

        List<String> answers = answersOnceTheDisksReturn(List.of(
                client -> client.get(root + "/data"),
                client -> client.exists(root + "/data"),
                client -> client.permissions(root + "/data"),
                client -> client.exists(root + "/deleted"),
                client -> client.children(root + "/parent"),
                client -> client.exists(root + "/parent"),
                client -> client.descendants(root),
                client -> client.multi(Op.getData(root + "/quiet"), Op.getData(root + "/data")),
                client -> client.create(root + "/parent/child", ""),
                client -> client.set(root + "/deleted", ""),
                client -> client.multi(Op.check(root + "/data", 0))));

        assertThat(answers)
                .containsExactly(
                        "new", "OK", "31", "NONODE", "child", "OK", "5", "OK", "NODEEXISTS", "NONODE", "BADVERSION");
        assertThat(readsHeld()).isGreaterThan(heldBefore);
    }

    @Test
    void everyWriteThatLocksAndElectionsRelyOnWaits() {
        clients.get(0).create(root + "/lock", "", CreateMode.EPHEMERAL).ok();
        cluster.hangDisks();

        List<String> answers = answersOnceTheDisksReturn(List.of(
                client -> client.delete(root + "/lock"),
                client -> client.create(root + "/ephemeral", "", CreateMode.EPHEMERAL),
                client -> client.create(root + "/parent/n", "", CreateMode.PERSISTENT_SEQUENTIAL),
                client -> client.set(root + "/versioned", "new", 0),
                client -> client.setAcl(root + "/data", OPEN_ACL_UNSAFE),
                client -> client.set("/durable", "new"),
                client -> client.create("/durable" + root, ""),
                client -> client.multi(Op.check(root + "/quiet", 0), Op.delete(root + "/deleted", -1)),
                client -> {
                    client.set(root, "new").ok();
                    return client.sync();
                }));

        assertThat(answers).allMatch(answer -> answer.equals(Reply.OK) || answer.startsWith("/"));
    }

    @Test
    void aNewSessionWaits() throws Exception {
        Reply connected = new Reply("connect");
        cluster.hangDisks();

        try (ZooKeeper session = new ZooKeeper(
                cluster.ensemble.server(1).address(), 60_000, event -> connected.set(0, event::getState))) {
            Reply.assertHeld(List.of(connected));
            cluster.releaseDisks();

            assertThat(connected.await()).isEqualTo("SyncConnected");
            assertThat(session.getSessionId()).isNotZero();
        }
    }

    @Test
    void plainWritesAndReadsOfOtherNodesDoNotWait() {
        cluster.hangDisks();

        for (Client client : clients) {
            client.set(root + "/data", "new").ok();
            assertThat(client.get(root + "/quiet").await()).isEqualTo("old");
        }
    }

    /** Had it passed, the client's zxid would be beyond the event, and a reconnect would lose the event for good. */
    @Test
    void aWritesReplyDoesNotOvertakeAHeldEvent() {
        List<Reply> replies = new ArrayList<>();
        clients.forEach(client -> replies.add(client.watch(root + "/data")));
        cluster.hangDisks();
        writer.set(root + "/data", "new").ok();
        clients.forEach(client -> replies.add(client.set(root + "/quiet", "new")));

        Reply.assertHeld(replies);
        cluster.releaseDisks();

        assertThat(replies.stream().map(Reply::await)).containsOnly("NodeDataChanged", Reply.OK);
    }

    private static long readsHeld() {
        return cluster.ensemble.servers().stream()
                .mapToLong(server -> server.metric("zk_orca_reads_held"))
                .sum();
    }

    private List<String> answersOnceTheDisksReturn(List<Function<Client, Reply>> requests) {
        List<Reply> replies = IntStream.range(0, requests.size())
                .mapToObj(i -> requests.get(i).apply(clients.get(i)))
                .toList();
        Reply.assertHeld(replies);
        cluster.releaseDisks();
        return replies.stream().map(Reply::await).toList();
    }
}
