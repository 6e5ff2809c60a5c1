package dev.orca.server.config;

import java.util.List;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the names of this server's client ports, which ZooKeeper's parser looks up once and for all. */
final class ClientNames {
    /** An IPv6 literal has colons, and needs no look-up. */
    private static final Pattern CLIENT_HOST = Pattern.compile("[^;]*;([^:;]+):\\d+");

    private ClientNames() {}

    static void inOwnKeys(Properties settings, BiConsumer<String, String> keyAndHost) {
        for (String key : List.of("clientPortAddress", "secureClientPortAddress")) {
            String host = settings.getProperty(key);
            if (host != null) {
                keyAndHost.accept(key, host);
            }
        }
    }

    static void inServerLine(Properties members, long id, BiConsumer<String, String> keyAndHost) {
        Matcher line = CLIENT_HOST.matcher(members.getProperty("server." + id, ""));
        if (line.matches()) {
            keyAndHost.accept("server." + id, line.group(1));
        }
    }
}
