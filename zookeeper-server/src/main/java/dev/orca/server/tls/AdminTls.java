package dev.orca.server.tls;

import java.security.KeyStore;
import org.apache.zookeeper.common.QuorumX509Util;
import org.apache.zookeeper.common.X509Util;
import org.apache.zookeeper.common.ZKConfig;
import org.eclipse.jetty.util.component.AbstractLifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** Renews the admin server's certificates for as long as that runs. They are the quorum's. */
public final class AdminTls extends AbstractLifeCycle {
    private final X509Util settings = new QuorumX509Util();
    private final SslContextFactory port;
    private final StoreWatch watch = new StoreWatch("The admin server", settings, this::reload);

    public AdminTls(SslContextFactory port) {
        this.port = port;
    }

    @Override
    protected void doStart() {
        watch.start();
    }

    @Override
    protected void doStop() {
        watch.close();
    }

    private void reload() throws Exception {
        ZKConfig config = new ZKConfig();
        // Jetty drops its old context before it tries the new keys.
        var unused = settings.createSSLContextAndOptionsFromConfig(config);
        String keyPassword = settings.getPasswordFromConfigPropertyOrFile(
                config, settings.getSslKeystorePasswdProperty(), settings.getSslKeystorePasswdPathProperty());
        String trustPassword = settings.getPasswordFromConfigPropertyOrFile(
                config, settings.getSslTruststorePasswdProperty(), settings.getSslTruststorePasswdPathProperty());
        KeyStore keys = X509Util.loadKeyStore(
                config.getProperty(settings.getSslKeystoreLocationProperty()),
                keyPassword,
                config.getProperty(settings.getSslKeystoreTypeProperty()));
        KeyStore trusted = X509Util.loadTrustStore(
                config.getProperty(settings.getSslTruststoreLocationProperty()),
                trustPassword,
                config.getProperty(settings.getSslTruststoreTypeProperty()));
        port.reload(renewed -> {
            renewed.setKeyStore(keys);
            renewed.setKeyStorePassword(keyPassword);
            renewed.setTrustStore(trusted);
            renewed.setTrustStorePassword(trustPassword);
        });
    }
}
