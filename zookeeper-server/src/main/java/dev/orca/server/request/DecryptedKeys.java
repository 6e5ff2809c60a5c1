package dev.orca.server.request;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Decrypts each key of a store once. The JDK's PKIX key manager does so for each handshake, in case the store has
 * changed, and with PKCS12 that costs about as much as the rest of the handshake.
 */
final class DecryptedKeys extends X509ExtendedKeyManager {
    private static final String JDK_PKIX = "sun.security.ssl.X509KeyManagerImpl";

    private final X509ExtendedKeyManager store;
    private final Map<String, PrivateKey> keys = new ConcurrentHashMap<>();
    private final Map<String, X509Certificate[]> chains = new ConcurrentHashMap<>();

    private DecryptedKeys(X509ExtendedKeyManager store) {
        this.store = store;
    }

    /** The manager's store must never change. Another provider's manager is returned as it is. */
    static KeyManager of(KeyManager manager) {
        return manager.getClass().getName().equals(JDK_PKIX)
                ? new DecryptedKeys((X509ExtendedKeyManager) manager)
                : manager;
    }

    /** The JDK starts each alias that it hands out with a new number and a dot. */
    private static String entryOf(String alias) {
        return alias.substring(alias.indexOf('.') + 1);
    }

    @Override
    public @Nullable PrivateKey getPrivateKey(String alias) {
        return keys.computeIfAbsent(entryOf(alias), entry -> store.getPrivateKey(alias));
    }

    @Override
    public X509Certificate @Nullable [] getCertificateChain(String alias) {
        X509Certificate[] chain = chains.computeIfAbsent(entryOf(alias), entry -> store.getCertificateChain(alias));
        return chain == null ? null : chain.clone();
    }

    @Override
    public @Nullable String chooseEngineServerAlias(
            String type, Principal @Nullable [] issuers, @Nullable SSLEngine engine) {
        return store.chooseEngineServerAlias(type, issuers, engine);
    }

    @Override
    public @Nullable String chooseServerAlias(String type, Principal @Nullable [] issuers, @Nullable Socket socket) {
        return store.chooseServerAlias(type, issuers, socket);
    }

    @Override
    public String @Nullable [] getServerAliases(String type, Principal @Nullable [] issuers) {
        return store.getServerAliases(type, issuers);
    }

    @Override
    public @Nullable String chooseClientAlias(String[] types, Principal @Nullable [] issuers, @Nullable Socket socket) {
        return store.chooseClientAlias(types, issuers, socket);
    }

    @Override
    public String @Nullable [] getClientAliases(String type, Principal @Nullable [] issuers) {
        return store.getClientAliases(type, issuers);
    }
}
