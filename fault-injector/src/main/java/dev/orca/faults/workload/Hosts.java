package dev.orca.faults.workload;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.function.IntSupplier;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.HostProvider;
import org.apache.zookeeper.client.ZKClientConfig;

/** Lets the injector choose each server that ZooKeeper's client dials. */
record Hosts(Servers servers, IntSupplier nextServer) implements HostProvider {
    /** A client that gives a request up once the scene's patience has run out. */
    static ZooKeeper open(Scene scene, IntSupplier nextServer, Duration timeout, Watcher watcher) throws IOException {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT, Long.toString(scene.patience.toMillis()));
        Hosts hosts = new Hosts(scene.servers, nextServer);
        return new ZooKeeper("localhost", (int) timeout.toMillis(), watcher, false, hosts, config);
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public InetSocketAddress next(long spinDelay) {
        return servers.address(nextServer.getAsInt());
    }

    @Override
    public void onConnected() {}

    @Override
    public boolean updateServerList(Collection<InetSocketAddress> addresses, InetSocketAddress current) {
        return false;
    }
}
