package dev.orca.server.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.zookeeper.data.StatPersisted;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;

/** All that a tree holds, in a form that can be compared. */
public final class Contents {
    private Contents() {}

    public static Map<String, Object> of(Run run) {
        return of(run.tree(), run.sessions());
    }

    public static Map<String, Object> of(DataTree tree, Map<Long, Integer> sessions) {
        Map<String, Object> all = new TreeMap<>();
        addNode(tree, "", all);
        all.put("sessions", new TreeMap<>(sessions));
        tree.getEphemerals().forEach((owner, paths) -> {
            if (!paths.isEmpty()) {
                all.put("ephemerals of " + owner, new TreeSet<>(paths));
            }
        });
        all.put("containers", new TreeSet<>(tree.getContainers()));
        all.put("ttls", new TreeSet<>(tree.getTtls()));
        all.put("nodes", tree.getNodeCount());
        all.put("bytes", tree.approximateDataSize());
        all.put("digest", tree.getTreeDigest());
        all.put("zxid", tree.lastProcessedZxid);
        return all;
    }

    private static void addNode(DataTree tree, String path, Map<String, Object> all) {
        DataNode node = tree.getNode(path);
        all.put(path + " data", node.getData() == null ? "none" : new String(node.getData(), UTF_8));
        StatPersisted rest = new StatPersisted();
        rest.copyFrom(node.stat);
        rest.setPzxid(0);
        all.put(path + " stat", rest);
        all.put(path + " pzxid", node.stat.getPzxid());
        all.put(path + " acl", tree.getACL(node));
        all.put(path + " children", new TreeSet<>(node.getChildren()));
        all.put(path + " quota", String.valueOf(tree.getMaxPrefixWithQuota(path + "/x")));
        node.getChildren().forEach(child -> addNode(tree, path + "/" + child, all));
    }
}
