package dev.orca.faults.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.CRC32;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** One server's copy of a sequence's nodes, by their paths below its root. */
record Subtree(Map<String, Node> nodes) {
    private static final int NODES_PER_REQUEST = 200;

    record Node(long value, Stat stat) {}

    static Subtree read(ZooKeeper zooKeeper, String root) throws KeeperException, InterruptedException {
        Map<String, Node> nodes = new TreeMap<>();
        List<String> level = children(zooKeeper, List.of(root));
        while (!level.isEmpty()) {
            List<OpResult> results =
                    askAll(zooKeeper, level.stream().map(Op::getData).toList());
            List<String> parents = new ArrayList<>();
            for (int index = 0; index < level.size(); index++) {
                if (results.get(index) instanceof OpResult.GetDataResult node) {
                    String path = level.get(index);
                    nodes.put(
                            path.substring(root.length() + 1),
                            new Node(Session.decode(node.getData()), node.getStat()));
                    if (node.getStat().getNumChildren() > 0) {
                        parents.add(path);
                    }
                }
            }
            level = children(zooKeeper, parents);
        }
        return new Subtree(nodes);
    }

    /** One result for each read, which is an error if its node is missing. */
    static List<OpResult> askAll(ZooKeeper zooKeeper, List<Op> reads) throws KeeperException, InterruptedException {
        List<OpResult> results = new ArrayList<>();
        for (int from = 0; from < reads.size(); from += NODES_PER_REQUEST) {
            results.addAll(zooKeeper.multi(reads.subList(from, Math.min(reads.size(), from + NODES_PER_REQUEST))));
        }
        return results;
    }

    private static List<String> children(ZooKeeper zooKeeper, List<String> parents)
            throws KeeperException, InterruptedException {
        List<OpResult> results =
                askAll(zooKeeper, parents.stream().map(Op::getChildren).toList());
        List<String> paths = new ArrayList<>();
        for (int index = 0; index < parents.size(); index++) {
            if (results.get(index) instanceof OpResult.GetChildrenResult listing) {
                String parent = parents.get(index);
                listing.getChildren().forEach(child -> paths.add(parent + "/" + child));
            }
        }
        return paths;
    }

    List<String> childrenOf(String key) {
        return nodes.keySet().stream()
                .filter(path -> path.startsWith(key + "/"))
                .map(path -> path.substring(key.length() + 1))
                .toList();
    }

    long digest() {
        CRC32 digest = new CRC32();
        nodes.forEach((path, node) -> digest.update((path + node).getBytes(UTF_8)));
        return digest.getValue();
    }

    /** How this copy has the first node in which the two differ. */
    Optional<String> firstDifference(Subtree other) {
        TreeSet<String> paths = new TreeSet<>(nodes.keySet());
        paths.addAll(other.nodes.keySet());
        return paths.stream()
                .filter(path -> !Objects.equals(nodes.get(path), other.nodes.get(path)))
                .findFirst()
                .map(path -> path + " is " + describe(path) + ", elsewhere " + other.describe(path));
    }

    private String describe(String path) {
        Node node = nodes.get(path);
        return node == null
                ? "absent"
                : node.value() + " with stat " + node.stat().toString().strip();
    }
}
