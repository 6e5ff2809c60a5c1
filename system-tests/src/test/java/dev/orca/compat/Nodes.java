package dev.orca.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** Short forms of client calls. */
final class Nodes {
    private Nodes() {}

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    /** The node's data is its path. */
    static String create(ZooKeeper session, String path) throws Exception {
        return create(session, path, CreateMode.PERSISTENT);
    }

    static String create(ZooKeeper session, String path, CreateMode mode) throws Exception {
        return session.create(path, bytes(path), OPEN_ACL_UNSAFE, mode);
    }

    /** Reads after a sync, so that any server in any mode has the latest data. */
    static String latest(ZooKeeper session, String path) throws Exception {
        session.sync(path);
        return new String(session.getData(path, false, null), UTF_8);
    }

    /** The data, stat and ACL of each node at or below the root. */
    static Map<String, String> dump(ZooKeeper session, String root) throws Exception {
        session.sync(root);
        Map<String, String> nodes = new TreeMap<>();
        for (String path : ZKUtil.listSubTreeBFS(session, root)) {
            Stat stat = new Stat();
            String data = new String(session.getData(path, false, stat), UTF_8);
            nodes.put(path, data + " " + stat + session.getACL(path, null));
        }
        return nodes;
    }

    /** Repeats a call for as long as it loses its connection, as applications do. */
    static <T> T acrossReconnects(Callable<T> call) throws Exception {
        long deadline = System.nanoTime() + Rig.LIMIT.toNanos();
        while (true) {
            try {
                return call.call();
            } catch (KeeperException.ConnectionLossException e) {
                if (System.nanoTime() - deadline > 0) {
                    throw e;
                }
            }
        }
    }
}
