package dev.orca.bench.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooKeeper;
import site.ycsb.Status;

/** A znode's children, listed anew only when its stat says that they have changed. Owned by the event thread. */
final class Listing {
    private final ZooKeeper zooKeeper;
    private final String parent;
    private List<BiConsumer<Status, List<String>>> waiting = new ArrayList<>();
    private List<String> names = List.of();
    private long pzxid = Long.MIN_VALUE;

    Listing(ZooKeeper zooKeeper, String parent) {
        this.zooKeeper = zooKeeper;
        this.parent = parent;
    }

    /** Any thread may ask. The names are in no order, and at least as fresh as a listing sent now. */
    void get(BiConsumer<Status, List<String>> reply) {
        zooKeeper.exists(
                parent,
                false,
                (code, path, context, stat) -> {
                    if (code != Code.OK.intValue() || stat.getPzxid() == pzxid) {
                        reply.accept(ZooKeeperStore.status(code), names);
                        return;
                    }
                    // Replies come in order, so a listing that is under way is later than this stat.
                    waiting.add(reply);
                    if (waiting.size() == 1) {
                        list();
                    }
                },
                null);
    }

    private void list() {
        zooKeeper.getChildren(
                parent,
                false,
                (code, path, context, children, stat) -> {
                    if (code == Code.OK.intValue()) {
                        names = children;
                        pzxid = stat.getPzxid();
                    }
                    List<BiConsumer<Status, List<String>>> served = waiting;
                    waiting = new ArrayList<>();
                    served.forEach(reply -> reply.accept(ZooKeeperStore.status(code), names));
                },
                null);
    }
}
