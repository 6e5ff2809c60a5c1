package dev.orca.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;

/** All that can be read from a tree of either kind, copied out as plain values. */
record Picture(Map<String, Znode> znodes, Map<String, Object> whole) {
    static final Comparator<String> NAME_ORDER = (a, b) -> Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));

    record Znode(
            ByteBuffer value,
            Stat stat,
            StoredStat stored,
            List<Acl.Entry> acl,
            List<String> children,
            long childNameChars,
            long descendants,
            long subtreeBytes,
            String quota,
            long digest) {}

    static Picture of(Tree tree) {
        Map<String, Znode> znodes = new HashMap<>();
        Deque<String> left = new ArrayDeque<>(List.of("/"));
        for (String path; (path = left.poll()) != null; ) {
            Znode znode = znode(tree, path);
            znodes.put(path, znode);
            for (String name : znode.children) {
                left.add(child(path, name));
            }
        }
        return new Picture(
                znodes,
                Map.of(
                        "sessions", tree.sessions(),
                        "ephemerals", tree.ephemeralsBySession(),
                        "ephemeralCount", tree.ephemeralCount(),
                        "containers", tree.containers(),
                        "ttls", tree.ttls(),
                        "digest", tree.zooKeeperDigest(),
                        "nodeCount", tree.reportedNodeCount(),
                        "dataSize", tree.reportedDataSize(),
                        "aclCount", (long) tree.aclCount()));
    }

    static Znode znode(Tree tree, String path) {
        Node node = tree.find(path);
        return node == null
                ? null
                : new Znode(
                        wrap(node.value()),
                        node.stat(),
                        node.storedStat(),
                        node.acl().entries(),
                        tree.childNames(path),
                        node.childNameChars(),
                        node.descendants(),
                        node.subtreeBytes(),
                        tree.nearestQuota(path),
                        node.zooKeeperDigest());
    }

    static Picture of(Oracle oracle) {
        DataTree tree = oracle.tree;
        Map<String, Znode> znodes = new HashMap<>();
        add(tree, "/", znodes);
        Map<Long, List<String>> ephemerals = new HashMap<>();
        tree.getEphemerals().forEach((session, paths) -> ephemerals.put(session, sorted(paths)));
        ephemerals.values().removeIf(List::isEmpty);
        return new Picture(
                znodes,
                Map.of(
                        "sessions", Map.copyOf(oracle.sessions),
                        "ephemerals", ephemerals,
                        "ephemeralCount", (long) tree.getEphemeralsCount(),
                        "containers", sorted(tree.getContainers()),
                        "ttls", sorted(tree.getTtls()),
                        "digest", tree.getTreeDigest(),
                        "nodeCount", (long) tree.getNodeCount(),
                        "dataSize", tree.approximateDataSize(),
                        "aclCount",
                                znodes.values().stream()
                                        .map(Znode::acl)
                                        .distinct()
                                        .count()));
    }

    private static Znode add(DataTree tree, String path, Map<String, Znode> znodes) {
        DataNode node = tree.getNode(path);
        org.apache.zookeeper.data.Stat stat = new org.apache.zookeeper.data.Stat();
        node.copyStat(stat);
        List<String> children = sorted(node.getChildren());
        long descendants = 0;
        long bytes = stat.getDataLength();
        for (String name : children) {
            Znode child = add(tree, child(path, name), znodes);
            descendants += 1 + child.descendants;
            bytes += child.subtreeBytes;
        }
        Znode znode = new Znode(
                wrap(node.getData()),
                Oracle.stat(stat),
                Oracle.stat(node.stat),
                Oracle.entries(tree.getACL(node)),
                children,
                children.stream().mapToLong(String::length).sum(),
                descendants,
                bytes,
                tree.getMaxPrefixWithQuota(path),
                node.getDigest());
        znodes.put(path, znode);
        return znode;
    }

    void assertSameAs(Picture expected) {
        assertEquals(expected.znodes.keySet(), znodes.keySet());
        expected.znodes.forEach((path, znode) -> assertEquals(znode, znodes.get(path), path));
        expected.whole.forEach((name, value) -> assertEquals(value, whole.get(name), name));
    }

    static String child(String parent, String name) {
        return (parent.equals("/") ? "" : parent) + "/" + name;
    }

    static List<String> sorted(Collection<String> names) {
        return names.stream().sorted(NAME_ORDER).toList();
    }

    private static ByteBuffer wrap(byte[] value) {
        return value == null ? null : ByteBuffer.wrap(value.clone());
    }
}
