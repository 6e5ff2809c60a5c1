package dev.orca.server.request;

import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.common.ZKConfig;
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

    public ClientTls() {}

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
        for (String setting : List.of(
                getSslKeystoreLocationProperty(),
                getSslKeystorePasswdPathProperty(),
                getSslTruststoreLocationProperty(),
                getSslTruststorePasswdPathProperty())) {
            String file = config.getProperty(setting, "");
            try {
                if (!file.isEmpty()) {
                    sources.put(file, ByteBuffer.wrap(Files.readAllBytes(Path.of(file))));
                }
            } catch (IOException e) {
                throw new SSLException("Cannot read " + file + ", which " + setting + " names", e);
            }
        }
        return sources;
    }
}
