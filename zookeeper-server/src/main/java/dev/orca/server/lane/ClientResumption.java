package dev.orca.server.lane;

import dev.orca.core.role.Resumption;
import java.util.Optional;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.quorum.UpgradeableSessionTracker;

/** A {@link Resumption} on one of ZooKeeper's connections. */
record ClientResumption(
        ZooKeeperServer server, ServerCnxn connection, int lane, long session, int timeoutMillis, long presentedZxid)
        implements Resumption {
    @Override
    public Optional<Boolean> localVerdict() {
        return server.getSessionTracker() instanceof UpgradeableSessionTracker tracker
                        && tracker.isLocalSession(session)
                ? Optional.of(tracker.touchSession(session, timeoutMillis))
                : Optional.empty();
    }

    @Override
    public boolean isClosed() {
        return connection.isStale();
    }

    @Override
    public void renew() {
        server.getSessionTracker().touchSession(session, timeoutMillis);
    }

    @Override
    public void answer(boolean valid) {
        server.finishSessionInit(connection, valid);
    }

    @Override
    public void expire() {
        answer(false);
        server.closeSession(session);
    }
}
