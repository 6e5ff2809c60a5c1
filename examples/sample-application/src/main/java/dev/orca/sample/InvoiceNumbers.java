package dev.orca.sample;

import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** Hands out numbers that must never repeat. */
public final class InvoiceNumbers {
    private static final String PREFIX = "/invoice-";

    private final ZooKeeper zooKeeper;

    public InvoiceNumbers(ZooKeeper zooKeeper) {
        this.zooKeeper = zooKeeper;
    }

    public long next() throws KeeperException, InterruptedException {
        String path =
                zooKeeper.create(PREFIX, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL);
        return Long.parseLong(path.substring(PREFIX.length()));
    }
}
