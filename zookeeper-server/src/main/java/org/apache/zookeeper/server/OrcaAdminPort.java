package org.apache.zookeeper.server;

import dev.orca.server.address.OwnName;
import dev.orca.server.config.ZooCfg;
import dev.orca.server.tls.AdminTls;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.NullMarked;

/** The admin server's port. Internal to Orca. */
@NullMarked
public final class OrcaAdminPort {
    private OrcaAdminPort() {}

    /** Stands in for the start of Jetty. */
    public static void start(Server jetty) throws Exception {
        ServerConnector port = (ServerConnector) jetty.getConnectors()[0];
        OwnName.await("admin.serverAddress", port.getHost());
        if (Boolean.getBoolean(ZooCfg.RELOADS_QUORUM_CERTIFICATES)) {
            port.getContainedBeans(SslContextFactory.class).forEach(tls -> jetty.addBean(new AdminTls(tls)));
        }
        jetty.start();
    }
}
