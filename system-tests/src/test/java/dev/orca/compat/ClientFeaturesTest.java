package dev.orca.compat;

import static dev.orca.compat.Nodes.bytes;
import static dev.orca.compat.Nodes.create;
import static dev.orca.compat.Nodes.latest;
import static dev.orca.compat.Rig.eventually;
import static org.apache.zookeeper.CreateMode.CONTAINER;
import static org.apache.zookeeper.CreateMode.EPHEMERAL;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.CreateMode.PERSISTENT_SEQUENTIAL;
import static org.apache.zookeeper.CreateMode.PERSISTENT_WITH_TTL;
import static org.apache.zookeeper.ZooDefs.Ids.CREATOR_ALL_ACL;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.apache.zookeeper.ZooDefs.Ids.READ_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.StatsTrack;
import org.apache.zookeeper.Watcher.WatcherType;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ClientInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The client API, through a follower (server 1), the leader (3) and an observer (4). */
@ParameterizedClass
@MethodSource("lineups")
class ClientFeaturesTest {
    private static Rig rig;

    @Parameter
    Lineup lineup;

    private final Sessions sessions = new Sessions();

    static List<Lineup> lineups() {
        return Lineup.byDefault(Lineup.CAD, Lineup.ZOOKEEPER_LEADS, Lineup.ORCA_LEADS);
    }

    @BeforeParameterizedClassInvocation
    static void start(Lineup lineup) throws IOException {
        rig = new Rig(
                "client",
                lineup,
                builder -> builder.observers(1)
                        .config("extendedTypesEnabled", true)
                        .config("enforceQuota", true)
                        .jvmOptions("-Dznode.container.checkIntervalMs=100"));
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        try (Rig ended = rig) {
            for (Server server : ended.ensemble.servers()) {
                assertThat(server.metric("zk_digest_mismatches_count")).isZero();
                assertThat(server.metric("zk_looking_count")).as("elections").isOne();
            }
        }
    }

    @AfterEach
    void closeSessions() {
        sessions.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4})
    void enforcesAcls(int server) throws Exception {
        ZooKeeper owner = sessions.on(rig.server(server));
        ZooKeeper stranger = sessions.on(rig.server(server));
        owner.addAuthInfo("digest", bytes("owner:secret"));
        String path = owner.create("/acl" + server, bytes("mine"), CREATOR_ALL_ACL, PERSISTENT);

        assertThat(owner.whoAmI()).extracting(ClientInfo::getUser).contains("owner");
        assertThatThrownBy(() -> latest(stranger, path)).isInstanceOf(KeeperException.NoAuthException.class);
        owner.setACL(path, READ_ACL_UNSAFE, 0);
        assertThat(latest(stranger, path)).isEqualTo("mine");
        assertThatThrownBy(() -> stranger.setData(path, bytes("ours"), -1))
                .isInstanceOf(KeeperException.NoAuthException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4})
    void appliesAllOfAMultiOrNothing(int server) throws Exception {
        ZooKeeper session = sessions.on(rig.server(server));
        String path = "/multi" + server;
        session.multi(List.of(
                Op.create(path, bytes("a"), OPEN_ACL_UNSAFE, PERSISTENT),
                Op.create(path + "/n", bytes("b"), OPEN_ACL_UNSAFE, PERSISTENT_SEQUENTIAL),
                Op.setData(path, bytes("c"), 0)));
        assertThatThrownBy(() -> session.multi(List.of(Op.setData(path, bytes("d"), -1), Op.check(path, 0))))
                .isInstanceOf(KeeperException.BadVersionException.class);

        List<OpResult> read = session.multi(List.of(Op.getData(path), Op.getChildren(path), Op.getData("/absent")));

        assertThat(((OpResult.GetDataResult) read.get(0)).getData()).isEqualTo(bytes("c"));
        assertThat(((OpResult.GetChildrenResult) read.get(1)).getChildren()).containsExactly("n0000000000");
        assertThat(((OpResult.ErrorResult) read.get(2)).getErr()).isEqualTo(Code.NONODE.intValue());
        assertThat(session.getAllChildrenNumber(path)).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4})
    void removesEmptyContainersAndExpiredNodes(int server) throws Exception {
        ZooKeeper session = sessions.on(rig.server(server));
        String container = create(session, "/container" + server, CONTAINER);
        String child = create(session, container + "/child");
        Events events = new Events();
        session.exists(container, events);
        String brief = session.create("/ttl" + server, null, OPEN_ACL_UNSAFE, PERSISTENT_WITH_TTL, null, 50);

        eventually().until(() -> session.exists(brief, false) == null);
        assertThat(session.exists(container, false)).isNotNull();
        session.delete(child, -1);
        events.expect("NodeDeleted " + container);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4})
    void firesPersistentWatchesUntilTheyAreRemoved(int server) throws Exception {
        ZooKeeper watcher = sessions.on(rig.server(server));
        ZooKeeper writer = sessions.on(rig.server(2));
        String path = "/watch" + server;
        Events node = new Events();
        Events subtree = new Events();
        watcher.addWatch(path, node, AddWatchMode.PERSISTENT);
        watcher.addWatch(path, subtree, AddWatchMode.PERSISTENT_RECURSIVE);

        create(writer, path);
        String child = create(writer, path + "/child");
        writer.setData(child, null, -1);
        node.expect("NodeCreated " + path, "NodeChildrenChanged " + path);
        subtree.expect("NodeCreated " + path, "NodeCreated " + child, "NodeDataChanged " + child);

        watcher.removeAllWatches(path, WatcherType.Persistent, false);
        writer.delete(child, -1);
        subtree.expect("NodeDeleted " + child);
        node.expect("PersistentWatchRemoved " + path);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4})
    void enforcesQuotas(int server) throws Exception {
        ZooKeeper session = sessions.on(rig.server(server));
        String path = create(session, "/quota" + server);
        StatsTrack limit = new StatsTrack();
        limit.setCountHardLimit(2);
        create(session, Quotas.quotaPath(path));
        session.create(Quotas.limitPath(path), limit.getStatsBytes(), OPEN_ACL_UNSAFE, PERSISTENT);
        session.create(Quotas.statPath(path), new StatsTrack().getStatsBytes(), OPEN_ACL_UNSAFE, PERSISTENT);

        create(session, path + "/within");

        assertThatThrownBy(() -> create(session, path + "/beyond"))
                .isInstanceOf(KeeperException.QuotaExceededException.class);
        assertThat(new StatsTrack(latest(session, Quotas.statPath(path))).getCount())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4})
    void removesEphemeralsWhenTheirSessionClosesOrExpires(int server) throws Exception {
        ZooKeeper closing = sessions.on(rig.server(server));
        ZooKeeper witness = sessions.on(rig.server(2));
        String closed = create(closing, "/closed" + server, EPHEMERAL);
        assertThat(closing.getEphemerals()).containsExactly(closed);
        closing.close();
        witness.sync("/");
        assertThat(witness.exists(closed, false)).isNull();

        ZooKeeper vanishing = rig.server(server).connect(Duration.ofSeconds(3), event -> {});
        String expired = create(vanishing, "/expired" + server, EPHEMERAL);
        Events events = new Events();
        witness.sync("/");
        witness.exists(expired, events);
        // The client gives up without a word to the server.
        vanishing.getTestable().injectSessionExpiration();
        events.expect("NodeDeleted " + expired);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4})
    void answersAPipelineInOrderAndEachReadSeesExactlyTheWritesBeforeIt(int server) throws Exception {
        ZooKeeper session = sessions.on(rig.server(server));
        String path = create(session, "/pipeline" + server);
        List<String> expected = new ArrayList<>();
        List<String> replies = new CopyOnWriteArrayList<>();

        // More than globalOutstandingLimit, so that the server has to stop reading.
        for (int version = 1; version <= 1200; version++) {
            session.setData(path, null, -1, (code, p, c, stat) -> replies.add("set " + stat.getVersion()), null);
            session.exists(path, false, (code, p, c, stat) -> replies.add("read " + stat.getVersion()), null);
            expected.addAll(List.of("set " + version, "read " + version));
        }

        eventually().until(() -> replies.size() == expected.size());
        assertThat(replies).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 4})
    void carriesTheLargestNodes(int server) throws Exception {
        String data = "x".repeat(1_000_000);
        String path =
                sessions.on(rig.server(server)).create("/large" + server, bytes(data), OPEN_ACL_UNSAFE, PERSISTENT);

        assertThat(latest(sessions.on(rig.server(server == 4 ? 1 : 4)), path).equals(data))
                .isTrue();
    }
}
