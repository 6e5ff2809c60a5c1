package dev.orca.server.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.server.link.Records;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.AddWatchModes;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.DataTree.ProcessTxnResult;
import org.apache.zookeeper.server.OrcaTree;
import org.apache.zookeeper.server.ServerMetrics;
import org.apache.zookeeper.server.TxnLogEntry;
import org.apache.zookeeper.server.util.QuotaMetricsUtils;
import org.apache.zookeeper.server.util.SerializeUtils;
import org.apache.zookeeper.txn.CreateTTLTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** All that ZooKeeper's code can ask of its tree gets the same answer from Orca's. */
class OrcaTreeTest {
    private static final int CASES = Integer.getInteger("orca.treeCases", 30);
    private static final String TTL_NODES = "zookeeper.extendedTypesEnabled";
    private static final List<String> PATHS = List.of(
            "/",
            "",
            "/a",
            "/b",
            "/c",
            "/a/a",
            "/a/b",
            "/b/a",
            "/b/a/c",
            "/a/",
            "a",
            "/zookeeper/config",
            "/zookeeper/quota/a/zookeeper_stats");

    @BeforeAll
    static void allowTtlNodes() {
        System.setProperty(TTL_NODES, "true");
    }

    @AfterAll
    static void forbidTtlNodes() {
        System.clearProperty(TTL_NODES);
    }

    @Test
    void resultsReadsEventsAndMetricsAreZooKeepers() throws Exception {
        for (int seed = 0; seed < CASES; seed++) {
            History history = new History().random(new Random(seed), 200, true);

            List<Object> expected = transcript(new DataTree(), history, seed);
            List<Object> actual = transcript(new OrcaTree(), history, seed);

            for (int i = 0; i < expected.size(); i++) {
                assertThat(actual.get(i)).as("seed %d, line %d", seed, i).isEqualTo(expected.get(i));
            }
            assertThat(expected.toString()).contains("NodeChildrenChanged", "NodeDeleted", "NONODE");
        }
    }

    private static List<Object> transcript(DataTree tree, History history, long seed) throws Exception {
        ServerMetrics.getMetrics().resetAll();
        Random random = new Random(seed);
        List<Object> lines = new ArrayList<>();
        List<String> events = new ArrayList<>();
        List<Watcher> watchers =
                Stream.of("one", "two").map(name -> watcher(name, events)).toList();
        tree.addWatch("/b", watcher("recursive", events), AddWatchModes.persistentRecursive);
        tree.addWatch("/a", watcher("persistent", events), AddWatchModes.persistent);
        for (byte[] txn : history.txns()) {
            TxnLogEntry entry = SerializeUtils.deserializeTxn(txn);
            lines.add(describe(tree.processTxn(entry.getHeader(), entry.getTxn(), entry.getDigest())));
            for (Watcher watcher : watchers) {
                String path = PATHS.get(random.nextInt(PATHS.size()));
                lines.add(path + " " + answer(() -> read(tree, path, watcher, random)));
            }
            // Each watcher hears in order, and the order among watchers is that of a hash table.
            lines.add(events.stream().collect(Collectors.groupingBy(event -> event.split(" ")[0])));
            events.clear();
        }
        lines.add(Contents.of(tree, Map.of()));
        lines.add(tree.getEphemeralsCount());
        lines.add(tree.getWatchCount());
        lines.add(dumpedEphemerals(tree));
        lines.add(tree.getDigestLog().stream()
                .map(point -> point.getZxid() + " " + point.getDigest())
                .toList());
        lines.add(tree.getLastProcessedZxidDigest().getDigest());
        lines.add(QuotaMetricsUtils.getQuotaCountUsage(tree));
        lines.add(QuotaMetricsUtils.getQuotaBytesLimit(tree));
        lines.add(metrics());
        return lines;
    }

    private static Watcher watcher(String name, List<String> events) {
        return (WatchedEvent event) -> events.add(name + " " + event);
    }

    private static Object read(DataTree tree, String path, Watcher watcher, Random random) throws KeeperException {
        Stat stat = new Stat();
        List<String> one = List.of(path);
        List<String> none = List.of();
        DataNode node = tree.getNode(path);
        return switch (random.nextInt(7)) {
            case 0 -> Arrays.toString(tree.getData(path, stat, watcher)) + stat;
            case 1 -> tree.statNode(path, watcher);
            case 2 -> new TreeSet<>(tree.getChildren(path, stat, watcher)) + " " + stat;
            case 3 -> tree.getACL(path, stat) + " " + stat;
            case 4 -> node == null ? "none" : tree.getAllChildrenNumber(path);
            case 5 ->
                node == null
                        ? "none"
                        : node.getChildren().size() + " " + node.getChildren().contains("a");
            default -> {
                tree.setWatches(tree.lastProcessedZxid - random.nextInt(20), one, one, one, none, none, watcher);
                yield "set";
            }
        };
    }

    private static Object answer(Callable<Object> read) throws Exception {
        try {
            return read.call();
        } catch (KeeperException e) {
            return e.code();
        }
    }

    private static String describe(ProcessTxnResult result) {
        List<String> parts = result.multiResult == null
                ? null
                : result.multiResult.stream().map(OrcaTreeTest::describe).toList();
        return Arrays.asList(
                        result.clientId,
                        result.cxid,
                        result.zxid,
                        result.type,
                        result.err,
                        result.path,
                        result.stat,
                        parts)
                .toString();
    }

    /** ZooKeeper also lists sessions that have deleted all their ephemerals. */
    private static Set<String> dumpedEphemerals(DataTree tree) {
        StringWriter text = new StringWriter();
        tree.dumpEphemerals(new PrintWriter(text));
        return Stream.of(text.toString().split("\n(?=0x)"))
                .skip(1)
                .filter(session -> session.contains("\t"))
                .map(session -> session.lines().sorted().toList().toString())
                .collect(Collectors.toSet());
    }

    private static Map<String, Object> metrics() {
        Map<String, Object> values = new TreeMap<>();
        ServerMetrics.getMetrics().getMetricsProvider().dump((name, value) -> {
            if (name.matches("(cnt|sum)_.*(_per_namespace|_watch_count)|digest_mismatches_count")) {
                values.put(name, value);
            }
        });
        assertThat(values).containsKeys("sum_a_write_per_namespace", "sum_a_read_per_namespace");
        return values;
    }

    /** A method that a later ZooKeeper adds would act on the superclass's empty tree. */
    @Test
    void everyMethodThatUsesZooKeepersZnodesIsReplaced() {
        Set<String> replaced = signatures(OrcaTree.class);

        assertThat(signatures(DataTree.class).stream()
                        .filter(signature -> !replaced.contains(signature))
                        .map(signature -> signature.split("\\[")[0])
                        .filter(name -> !name.matches(".*Watch.*|removeCnxn")))
                .containsExactlyInAnyOrder(
                        "createNode",
                        "processTxn",
                        "processTxn",
                        "compareDigest",
                        "getDigestFromLoadedSnapshot",
                        "deserializeZxidDigest",
                        "serializeLastProcessedZxid",
                        "deserializeLastProcessedZxid",
                        "serializeNodeData");
    }

    private static Set<String> signatures(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()) && !Modifier.isStatic(method.getModifiers()))
                .map((Method method) -> method.getName() + Arrays.toString(method.getParameterTypes()))
                .collect(Collectors.toSet());
    }

    /** ZooKeeper logs it, throws as it applies it, and throws again at each start. */
    @Test
    void aCreateWithATtlOutOfRangeIsRefused() throws IOException {
        TxnLogEntry entry = SerializeUtils.deserializeTxn(Records.serialise(
                new TxnHeader(1, 1, 1, 1, OpCode.createTTL),
                new CreateTTLTxn("/a", null, ZooDefs.Ids.OPEN_ACL_UNSAFE, 1, -1)));
        OrcaTree tree = new OrcaTree();

        ProcessTxnResult result = tree.processTxn(entry.getHeader(), entry.getTxn());

        assertThat(result.err).isEqualTo(KeeperException.Code.BADARGUMENTS.intValue());
        assertThat(tree.getNode("/a")).isNull();
    }

    /** The leader applies the transaction that it made, and the others what they parse from its bytes. */
    @Test
    void anAclThatTheLogCannotHoldMakesNoServerDiffer() throws IOException {
        TxnHeader header = new TxnHeader(1, 1, 1, 1, OpCode.create);
        CreateTxn made = new CreateTxn("/a", null, digestAcl(Character.toString(0x20BB7) + "da:hash"), false, 1);
        OrcaTree leader = new OrcaTree();
        OrcaTree follower = new OrcaTree();
        OrcaTree wrong = new OrcaTree();

        leader.processTxn(header, made);
        follower.processTxn(
                header,
                SerializeUtils.deserializeTxn(Records.serialise(header, made)).getTxn());
        wrong.processTxn(header, new CreateTxn("/a", null, digestAcl("other:hash"), false, 1));

        assertThat(leader.getACL(leader.getNode("/a"))).isEqualTo(made.getAcl());
        assertThat(leader.live().orcaDigest())
                .isEqualTo(follower.live().orcaDigest())
                .isNotEqualTo(wrong.live().orcaDigest());
    }

    private static List<ACL> digestAcl(String id) {
        return List.of(new ACL(ZooDefs.Perms.ALL, new Id("digest", id)));
    }
}
