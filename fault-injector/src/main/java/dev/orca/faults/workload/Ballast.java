package dev.orca.faults.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;

/** Nodes that nobody touches, which make a snapshot take long enough for writes to overtake it. One for an ensemble. */
final class Ballast {
    /** A snapshot reaches this before any sequence's root, in the order of names and in that of ZooKeeper's hash set. */
    private static final String ROOT = "/ballast-119";

    private static final int NODES = 3000;

    private Ballast() {}

    static void createUnlessThere(ZooKeeper zooKeeper) throws KeeperException, InterruptedException {
        if (zooKeeper.exists(ROOT, false) == null) {
            List<Op> creates = new ArrayList<>(List.of(Inspector.create(ROOT)));
            IntStream.range(0, NODES).forEach(node -> creates.add(Inspector.create(ROOT + "/" + node)));
            zooKeeper.multi(creates);
        }
    }
}
