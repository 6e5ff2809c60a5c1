package org.apache.zookeeper.server;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** A client port with no socket. Internal to Orca's simulator. */
@NullMarked
public final class SimulatedPort extends ServerCnxnFactory {
    /** Null while no role serves. */
    public @Nullable ZooKeeperServer server() {
        return zkServer != null && zkServer.isRunning() ? zkServer : null;
    }

    @Override
    public void closeAll(ServerCnxn.DisconnectReason reason) {
        List.copyOf(cnxns).forEach(connection -> connection.close(reason));
    }

    @Override
    public Iterable<ServerCnxn> getConnections() {
        return cnxns;
    }

    @Override
    public void registerConnection(ServerCnxn connection) {}

    @Override
    public InetSocketAddress getLocalAddress() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), getLocalPort());
    }

    @Override
    public int getLocalPort() {
        return 0;
    }

    @Override
    public int getMaxClientCnxnsPerHost() {
        return 0;
    }

    @Override
    public int getSocketListenBacklog() {
        return 0;
    }

    @Override
    public Iterable<Map<String, Object>> getAllConnectionInfo(boolean brief) {
        return List.of();
    }

    @Override
    public void configure(InetSocketAddress address, int maxConnections, int backlog, boolean tls) {}

    @Override
    public void reconfigure(InetSocketAddress address) {}

    @Override
    public void setMaxClientCnxnsPerHost(int max) {}

    @Override
    public void startup(ZooKeeperServer server, boolean startServer) {}

    @Override
    public void start() {}

    @Override
    public void join() {}

    @Override
    public void shutdown() {}

    @Override
    public void resetAllConnectionStats() {}
}
