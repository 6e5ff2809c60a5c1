package dev.orca.server.address;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A name that a starting server listens on. A new machine or pod often runs before the name service has heard of it. */
public final class OwnName {
    private static final Logger LOG = LoggerFactory.getLogger(OwnName.class);

    /** Well above the 10 s for which the JVM remembers a failed look-up, and the 30 s of Kubernetes' DNS. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Duration PAUSE = Duration.ofMillis(250);

    private OwnName() {}

    /**
     * Returns when the name resolves, or is taken to be wrong. The caller's own use of it then reports that.
     *
     * @param key the setting that has the name
     */
    public static void await(String key, String host) {
        await(key, host, () -> resolves(host), PATIENCE);
    }

    static void await(String key, String host, BooleanSupplier resolves, Duration patience) {
        if (resolves.getAsBoolean()) {
            return;
        }
        String subject = key + ": this server's name \"" + host.replaceAll("[\\p{Cc}\\p{Cf}]", "?") + "\"";
        LOG.warn("{} does not resolve; waiting for up to {} s", subject, patience.toSeconds());
        long start = System.nanoTime();
        try {
            while (System.nanoTime() - start < patience.toNanos()) {
                Thread.sleep(PAUSE.toMillis());
                if (resolves.getAsBoolean()) {
                    LOG.info("{} resolves now", subject);
                    return;
                }
            }
            LOG.error("{} has not resolved in {} s", subject, patience.toSeconds());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public static boolean resolves(String host) {
        try {
            var unused = InetAddress.getByName(host);
            return true;
        } catch (UnknownHostException e) {
            return false;
        }
    }
}
