package dev.orca.server.replica;

import dev.orca.core.wire.Hello;
import dev.orca.core.wire.Secret;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Optional;

/** The secret that this server gives out when it leads, and the one that it last got. Neither is ever stored. */
final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Secret own;
    private volatile Optional<Secret> leaders = Optional.empty();

    Secrets() {
        ByteBuffer bits = ByteBuffer.allocate(2 * Long.BYTES);
        RANDOM.nextBytes(bits.array());
        own = new Secret(bits.getLong(), bits.getLong());
    }

    Secret own() {
        return own;
    }

    void following(Hello leader) {
        leaders = leader.secret();
    }

    /** Empty under a leader that gives none. */
    Optional<Secret> inForce(boolean leads) {
        return leads ? Optional.of(own) : leaders;
    }
}
