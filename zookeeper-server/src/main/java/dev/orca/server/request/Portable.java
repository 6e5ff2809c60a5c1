package dev.orca.server.request;

import org.apache.zookeeper.server.ZooKeeperServer;

/** One of ZooKeeper's connections that runs on its lane's thread, and so can be carried into the next role. */
public interface Portable extends Gated {
    Connection connection();

    /** Call it on that thread. */
    void bindTo(ZooKeeperServer server, OutputGate gate);
}
