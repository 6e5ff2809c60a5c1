package dev.orca.faults.workload;

import dev.orca.faults.history.Operation.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;

/** Changes whose replay goes wrong if a snapshot already holds their effects. Each comes in a spell of several. */
final class Churn {
    static final String FAMILIES = "families";
    static final String CHILD = "child";

    private static final int FAMILIES_PER_SPELL = 6;

    private Churn() {}

    /** No node is used twice, since a later delete would mend what a replay broke. */
    static void recreate(Session session) {
        boolean going = true;
        for (int made = 0; going && made < FAMILIES_PER_SPELL; made++) {
            Call call = session.begin(Kind.RECREATE, FAMILIES);
            call.value = session.scene.families.incrementAndGet();
            String parent = session.scene.path(FAMILIES) + "/" + call.value;
            List<Op> steps = List.of(
                    Inspector.create(parent),
                    Op.delete(parent, -1),
                    Inspector.create(parent),
                    Inspector.create(parent + "/" + CHILD));
            ZooKeeper zooKeeper = session.link.zooKeeper;
            if (made % 3 == 0) {
                sendOneByOne(zooKeeper, parent, call);
            } else {
                zooKeeper.multi(steps, (code, path, context, results) -> call.end(code), null);
            }
            going = call.result.join().ok();
        }
    }

    /** Each node gets new data, and then an ACL that no node has had. */
    static void changeAcls(Session session, List<String> keys) {
        for (String key : keys) {
            if (!session.write(key).join().ok()) {
                return;
            }
            Call call = session.begin(Kind.SET_ACL, key);
            call.value = session.scene.values.incrementAndGet();
            session.link.zooKeeper.setACL(
                    session.scene.path(key),
                    acl(call.value),
                    -1,
                    (code, path, context, stat) -> {
                        call.version = stat == null ? 0 : stat.getAversion();
                        call.end(code);
                    },
                    null);
            call.result.join();
        }
    }

    /** The number that names an ACL: 0 for the open one, and -1 for one that nobody set. */
    static long numberOf(List<ACL> acl) {
        if (acl.equals(ZooDefs.Ids.OPEN_ACL_UNSAFE)) {
            return 0;
        }
        String user =
                acl.isEmpty() ? "" : acl.get(acl.size() - 1).getId().getId().replaceFirst(":.*", "");
        long number = Session.number(user);
        return acl.equals(acl(number)) ? number : -1;
    }

    /** The hash is the one that ZooKeeper shows in place of any. */
    private static List<ACL> acl(long number) {
        // ZooKeeper asks the list whether it holds null, which an immutable one refuses to say.
        List<ACL> acl = new ArrayList<>(ZooDefs.Ids.OPEN_ACL_UNSAFE);
        acl.add(new ACL(ZooDefs.Perms.READ, new Id("digest", number + ":x")));
        return acl;
    }

    private static void sendOneByOne(ZooKeeper zooKeeper, String parent, Call call) {
        create(zooKeeper, parent, code -> {});
        zooKeeper.delete(parent, -1, (code, path, context) -> {}, null);
        create(zooKeeper, parent, code -> {});
        create(zooKeeper, parent + "/" + CHILD, call::end);
    }

    private static void create(ZooKeeper zooKeeper, String node, IntConsumer done) {
        zooKeeper.create(
                node,
                Session.encode(0),
                ZooDefs.Ids.OPEN_ACL_UNSAFE,
                CreateMode.PERSISTENT,
                (code, path, context, name) -> done.accept(code),
                null);
    }
}
