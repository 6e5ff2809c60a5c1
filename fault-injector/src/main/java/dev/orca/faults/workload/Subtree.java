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
        List<String> queue = new ArrayList<>(children(zooKeeper, root));
        int done = 0;
        while (done < queue.size()) {
            List<String> batch = List.copyOf(queue.subList(done, Math.min(queue.size(), done + NODES_PER_REQUEST)));
            List<OpResult> results =
                    zooKeeper.multi(batch.stream().map(Op::getData).toList());
            for (int index = 0; index < batch.size(); index++) {
                if (results.get(index) instanceof OpResult.GetDataResult node) {
                    String path = batch.get(index);
                    nodes.put(
                            path.substring(root.length() + 1),
                            new Node(Session.decode(node.getData()), node.getStat()));
                    queue.addAll(node.getStat().getNumChildren() == 0 ? List.of() : children(zooKeeper, path));
                }
            }
            done += batch.size();
        }
        return new Subtree(nodes);
    }

    private static List<String> children(ZooKeeper zooKeeper, String path)
            throws KeeperException, InterruptedException {
        try {
            return zooKeeper.getChildren(path, false).stream()
                    .map(child -> path + "/" + child)
                    .toList();
        } catch (KeeperException.NoNodeException e) {
            return List.of();
        }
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
