package dev.orca.server.request;

import dev.orca.server.tls.StoreWatch;
import io.netty.handler.ssl.SslContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.common.ZKConfig;
import org.apache.zookeeper.server.auth.ProviderRegistry;
import org.jspecify.annotations.Nullable;

/**
 * ZooKeeper's TLS for clients, kept off the event loop. ZooKeeper decrypts both key stores for each connection; this
 * does so only when their bytes or a setting have changed. Each connection still has a context of its own, so that no
 * resumed session skips the check of a certificate.
 */
public final class ClientTls extends ClientX509Util {
    private @Nullable Map<String, Object> loadedFrom;
    private @Nullable KeyManager keys;
    private @Nullable TrustManager trust;
    private volatile @Nullable StoreWatch watch;

    public ClientTls() {}

    @Override
    public void enableCertFileReloading() {
        StoreWatch started = new StoreWatch("The authentication of clients", this, this::renewProviders);
        watch = started;
        started.start();
    }

    /** A provider checks each client's certificate again, against the stores that it was made with. */
    private void renewProviders() throws X509Exception {
        // It would be made all the same from stores that do not load, and then refuse everyone.
        var unused = createSSLContextAndOptionsFromConfig(new ZKConfig());
        Stream.of("x509", System.getProperty(getSslAuthProviderProperty(), "x509"))
                .distinct()
                .map(scheme -> ProviderRegistry.AUTHPROVIDER_PROPERTY_PREFIX + scheme)
                .filter(key -> System.getProperty(key) != null)
                .forEach(ProviderRegistry::addOrUpdateProvider);
    }

    @Override
    public void close() {
        StoreWatch started = watch;
        if (started != null) {
            started.close();
        }
        super.close();
    }

    @Override
    public synchronized SslContext createNettySslContextForServer(ZKConfig config)
            throws X509Exception.SSLContextException, X509Exception.KeyManagerException,
                    X509Exception.TrustManagerException, SSLException {
        Map<String, Object> sources = sources(config);
        if (keys != null && sources.equals(loadedFrom)) {
            return new WorkerHandshakes(super.createNettySslContextForServer(config, keys, trust));
        }
        SslContext context = super.createNettySslContextForServer(config);
        keys = DecryptedKeys.of(Objects.requireNonNull(keys));
        loadedFrom = sources;
        return context;
    }

    /** The superclass calls this with what it has loaded, and the factory with an authentication provider's keys. */
    @Override
    public synchronized SslContext createNettySslContextForServer(
            ZKConfig config, KeyManager keyManager, @Nullable TrustManager trustManager) throws SSLException {
        loadedFrom = null;
        keys = keyManager;
        trust = trustManager;
        return new WorkerHandshakes(super.createNettySslContextForServer(config, keyManager, trustManager));
    }

    private Map<String, Object> sources(ZKConfig config) throws SSLException {
        Map<String, Object> sources = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("zookeeper.")) {
                sources.put(name, System.getProperty(name));
            }
        }
        sources.putAll(StoreWatch.contents(this, config));
        return sources;
    }
}
