package dev.orca.server.tls;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.apache.zookeeper.common.X509Util;
import org.apache.zookeeper.common.ZKConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a key store, a trust store and their password files each second. ZooKeeper waits for an event on a store's own
 * name, and gets none when a link on the way to it is swapped.
 */
public final class StoreWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoreWatch.class);

    /** Puts the stores in force, or throws and changes nothing. */
    public interface Reload {
        void run() throws Exception;
    }

    private final String user;
    private final X509Util settings;
    private final Reload reload;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("orca-certificates", true));

    /** Null at first, since the files may have changed between their first use and the first look. */
    private @Nullable Object seen;

    /** @param user names it in the log */
    public StoreWatch(String user, X509Util settings, Reload reload) {
        this.user = user;
        this.settings = settings;
        this.reload = reload;
    }

    public void start() {
        var unused = thread.scheduleWithFixedDelay(this::look, 1, 1, TimeUnit.SECONDS);
    }

    /** The bytes of each file that the settings name. */
    public static Map<String, ByteBuffer> contents(X509Util settings, ZKConfig config) throws SSLException {
        Map<String, ByteBuffer> contents = new HashMap<>();
        for (String setting : List.of(
                settings.getSslKeystoreLocationProperty(),
                settings.getSslKeystorePasswdPathProperty(),
                settings.getSslTruststoreLocationProperty(),
                settings.getSslTruststorePasswdPathProperty())) {
            String file = config.getProperty(setting, "");
            try {
                if (!file.isEmpty()) {
                    contents.put(file, ByteBuffer.wrap(Files.readAllBytes(Path.of(file))));
                }
            } catch (IOException e) {
                throw new SSLException("Cannot read " + file + ", which " + setting + " names", e);
            }
        }
        return contents;
    }

    private void look() {
        Object before = seen;
        Object now = contentsOrFailure();
        seen = now;
        if (now.equals(before) || now.equals(Map.of())) {
            return;
        }
        try {
            reload.run();
            if (before != null) {
                LOG.info("{} has loaded its renewed certificates", user);
            }
        } catch (Exception e) {
            LOG.warn("{} keeps the certificates that it has, since the new ones do not load: {}", user, e.toString());
        }
    }

    private Object contentsOrFailure() {
        try {
            return contents(settings, new ZKConfig());
        } catch (SSLException | RuntimeException e) {
            return e.toString();
        }
    }

    @Override
    public void close() {
        thread.shutdown();
    }
}
