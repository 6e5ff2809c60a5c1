package dev.orca.faults.workload;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/**
 * What one server says of the {@link Churn}'s nodes when it is asked for each by its path.
 *
 * @param found the families whose child exists
 */
record Census(List<Long> found, Map<String, Acl> acls) {
    record Acl(long number, int version) {}

    static Census take(ZooKeeper zooKeeper, Scene scene, List<String> aclKeys)
            throws KeeperException, InterruptedException {
        List<OpResult> children = Subtree.askAll(
                zooKeeper,
                LongStream.rangeClosed(1, scene.families.get())
                        .mapToObj(family -> Op.getData(scene.path(childOf(family))))
                        .toList());
        List<Long> found = LongStream.rangeClosed(1, children.size())
                .filter(family -> children.get((int) family - 1) instanceof OpResult.GetDataResult)
                .boxed()
                .toList();
        Map<String, Acl> acls = new TreeMap<>();
        for (String key : aclKeys) {
            Stat stat = new Stat();
            try {
                acls.put(key, new Acl(Churn.numberOf(zooKeeper.getACL(scene.path(key), stat)), stat.getAversion()));
            } catch (KeeperException.NoNodeException | KeeperException.MarshallingErrorException e) {
                // The second is what a server answers when the node's ACL is missing from its table.
                acls.put(key, new Acl(-1, -1));
            }
        }
        return new Census(found, acls);
    }

    /** The families whose child was reached by listing. */
    static List<Long> listed(Subtree subtree, Scene scene) {
        return LongStream.rangeClosed(1, scene.families.get())
                .filter(family -> subtree.nodes().containsKey(childOf(family)))
                .boxed()
                .toList();
    }

    private static String childOf(long family) {
        return Churn.FAMILIES + "/" + family + "/" + Churn.CHILD;
    }
}
