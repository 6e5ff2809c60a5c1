package dev.orca.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.zookeeper.ZooDefs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A server that has fallen behind is asked about data, a deletion, children and an ACL. With active-set reads it never
 * answers from before what another client has seen. Upstream, asked the same, does.
 */
@ParameterizedClass
@MethodSource("flavors")
class StaleReadTest {
    private static final List<String> OLD = List.of("old", Reply.OK, "", "" + ZooDefs.Perms.ALL);
    private static final List<String> NEW = List.of("new", Reply.NO_NODE, "child", "" + ZooDefs.Perms.READ);

    private static Cluster cluster;

    @Parameter
    String flavorName;

    private Server leader;
    private Server follower;
    private String root;

    static Stream<String> flavors() {
        return Stream.of("cad", "linearizable", "zookeeper", "cad-async", "disk+active-set")
                .limit(Boolean.getBoolean("all-tests") ? 5 : 3);
    }

    @BeforeParameterizedClassInvocation
    static void start(String flavorName) throws IOException {
        cluster = new Cluster("stale-read", Flavor.named(flavorName), builder -> builder.observers(1));
    }

    @AfterParameterizedClassInvocation
    static void close() {
        cluster.close();
    }

    @BeforeEach
    void writeTheOldState() {
        leader = cluster.heal();
        follower = cluster.ensemble.followers().get(0);
        root = cluster.newPath();
        Client writer = cluster.on(leader);
        for (String node : List.of("", "/data", "/deleted", "/parent", "/acl")) {
            writer.create(root + node, "old").ok();
        }
        writer.sync().ok();
    }

    @Test
    void aPartitionedFollower() {
        askBehindAPartition(follower);
    }

    @Test
    void aPartitionedObserver() {
        askBehindAPartition(cluster.ensemble.observers().get(0));
    }

    private void askBehindAPartition(Server victim) {
        Client reader = readerOn(victim);
        cluster.ensemble.network().isolate(victim);
        changeEverything(cluster.on(leader));

        List<Reply> replies = ask(reader);
        if (isOrca()) {
            Reply.assertHeld(replies);
        } else {
            replies.forEach(Reply::await);
        }
        cluster.ensemble.network().heal();

        assertThat(replies.stream().map(Reply::await)).isEqualTo(isOrca() ? NEW : OLD);
    }

    /** The leader's grants queue up in its socket, ahead of the writes that it missed. */
    @Test
    void aPausedFollower() {
        skipOnUpstream();
        Client reader = readerOn(follower);
        follower.pause();
        changeEverything(cluster.on(leader));

        List<Reply> replies = ask(reader);
        follower.resume();

        assertThat(replies.stream().map(Reply::await)).isEqualTo(NEW);
    }

    @Test
    void aFollowerBehindASlowLink() {
        skipOnUpstream();
        Client reader = readerOn(follower);
        cluster.ensemble.network().setDelay(leader, follower, Duration.ofMillis(150));
        changeEverything(cluster.on(leader));

        assertThat(ask(reader).stream().map(Reply::await)).isEqualTo(NEW);
    }

    @Test
    void aFollowerWithASlowDisk() {
        skipOnUpstream();
        Client reader = readerOn(follower);
        follower.disk().setFsyncDelay(Duration.ofMillis(150));
        changeEverything(cluster.on(leader));

        assertThat(ask(reader).stream().map(Reply::await)).isEqualTo(NEW);
    }

    /** Restarting the followers makes them elect at once, while the old leader still waits for its time-out. */
    @Test
    void aDeposedLeader() {
        Client reader = readerOn(leader);
        List<Server> others = cluster.ensemble.followers();
        cluster.ensemble.network().isolate(leader);
        cluster.ensemble.stop(others);
        cluster.ensemble.launch(others);
        cluster.ensemble.awaitServing(others);
        changeEverything(cluster.newClient(cluster.ensemble.awaitLeader(others)));

        List<Reply> replies = ask(reader);
        if (!isOrca()) {
            assertThat(replies.stream().map(Reply::await)).isEqualTo(OLD);
            return;
        }
        Reply.allowTimeFor(replies);
        cluster.ensemble.network().heal();

        for (int i = 0; i < replies.size(); i++) {
            assertThat(replies.get(i).await()).isIn(NEW.get(i), Reply.CONNECTION_LOSS);
        }
        assertThat(questions(reader).stream().map(Client::answerTo)).isEqualTo(NEW);
    }

    private void skipOnUpstream() {
        assumeTrue(isOrca(), "a race, which upstream may win");
    }

    private Client readerOn(Server server) {
        Client reader = cluster.on(server);
        reader.sync().ok();
        assertThat(ask(reader).stream().map(Reply::await)).isEqualTo(OLD);
        return reader;
    }

    /** The cad modes promise what has been read. The others promise what has been acknowledged, so they get no read. */
    private void changeEverything(Client writer) {
        List.of(
                        writer.setAcl(root + "/acl", new ArrayList<>(ZooDefs.Ids.READ_ACL_UNSAFE)),
                        writer.set(root + "/data", "new"),
                        writer.delete(root + "/deleted"),
                        writer.create(root + "/parent/child", ""))
                .forEach(Reply::ok);
        if (flavorName.startsWith("cad")) {
            assertThat(ask(writer).stream().map(Reply::await)).isEqualTo(NEW);
        }
    }

    private List<Reply> ask(Client client) {
        return questions(client).stream().map(Supplier::get).toList();
    }

    private List<Supplier<Reply>> questions(Client client) {
        return List.of(
                () -> client.get(root + "/data"),
                () -> client.exists(root + "/deleted"),
                () -> client.children(root + "/parent"),
                () -> client.permissions(root + "/acl"));
    }

    private boolean isOrca() {
        return Flavor.named(flavorName).isOrca();
    }
}
