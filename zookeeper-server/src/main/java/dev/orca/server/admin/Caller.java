package dev.orca.server.admin;

import dev.orca.core.wire.Secret;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.AuthenticationHelper;
import org.apache.zookeeper.server.ServerCnxn;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who is at the other end of a connection. Beside ZooKeeper's ways to say so, a caller can be an <em>owner</em>: one who
 * can write to this server's data folder, or to that of a server with the same leader, which then vouches for it.
 */
final class Caller {
    private static final Logger LOG = LoggerFactory.getLogger(Caller.class);
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Id SUPER_USER = new Id("super", "");
    private static final String SIGNATURE = "HmacSHA256";
    private static final int CHALLENGE_BYTES = 16;

    private final ServerCnxn connection;
    private volatile byte @Nullable [] challenge;
    private volatile boolean owner;

    Caller(ServerCnxn connection) {
        this.connection = connection;
    }

    void proveFolder(String word, Path sideDir) throws IOException {
        if (!FolderProof.take(word, sideDir)) {
            throw new Refusal("that is not this server's data folder");
        }
        becomeOwner("can write to the data folder");
    }

    byte[] newChallenge() {
        byte[] bytes = new byte[CHALLENGE_BYTES];
        RANDOM.nextBytes(bytes);
        challenge = bytes;
        return bytes;
    }

    byte[] vouch(byte[] anothersChallenge, Optional<Secret> secret) throws Refusal {
        if (!owner) {
            throw new Refusal("a server vouches only for a caller that can write to its data folder");
        }
        return sign(anothersChallenge, secret);
    }

    void admit(byte[] signature, Optional<Secret> secret) throws Refusal {
        byte[] asked = challenge;
        challenge = null;
        if (asked == null || !MessageDigest.isEqual(signature, sign(asked, secret))) {
            throw new Refusal("the server that vouches has another leader, or is of another ensemble");
        }
        becomeOwner("is vouched for by another server");
    }

    private static byte[] sign(byte[] challenge, Optional<Secret> secret) throws Refusal {
        Secret key = secret.orElseThrow(
                () -> new Refusal(
                        "servers cannot vouch for one another under a leader of ZooKeeper or an earlier release, or behind an observer master"));
        try {
            Mac mac = Mac.getInstance(SIGNATURE);
            mac.init(new SecretKeySpec(
                    ByteBuffer.allocate(2 * Long.BYTES)
                            .putLong(key.high())
                            .putLong(key.low())
                            .array(),
                    SIGNATURE));
            return mac.doFinal(challenge);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private void becomeOwner(String how) {
        LOG.info("{} {}, and is now the super user", this, how);
        connection.addAuthInfo(SUPER_USER);
        // ZooKeeper closes a connection that lacks a scheme it is told to enforce, even the super user's.
        if (Boolean.getBoolean(AuthenticationHelper.SESSION_REQUIRE_CLIENT_SASL_AUTH)) {
            connection.addAuthInfo(new Id(AuthenticationHelper.SASL_AUTH_SCHEME, "orca-operator"));
        } else if (Boolean.getBoolean(AuthenticationHelper.ENFORCE_AUTH_ENABLED)) {
            String scheme = System.getProperty(AuthenticationHelper.ENFORCE_AUTH_SCHEMES, "")
                    .replaceFirst(",.*", "");
            connection.addAuthInfo(new Id(scheme.trim(), "orca-operator"));
        }
        owner = true;
    }

    boolean isOwner() {
        return owner;
    }

    boolean isSuperUser() {
        return connection.getAuthInfo().stream().anyMatch(id -> id.getScheme().equals(SUPER_USER.getScheme()));
    }

    ServerCnxn connection() {
        return connection;
    }

    @Override
    public String toString() {
        return "Session 0x%x from %s".formatted(connection.getSessionId(), connection.getRemoteSocketAddress());
    }
}
