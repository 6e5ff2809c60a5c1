package dev.orca.server.config;

import dev.orca.server.address.OwnName;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Waits for the names of this server's client ports, which ZooKeeper's parser looks up once and for all. */
final class ClientNames {
    /** An IPv6 literal has colons, and needs no look-up. */
    private static final Pattern CLIENT_HOST = Pattern.compile("[^;]*;([^:;]+):\\d+");

    private ClientNames() {}

    static void awaitStatic(Properties settings) {
        for (String key : List.of("clientPortAddress", "secureClientPortAddress")) {
            String host = settings.getProperty(key);
            if (host != null) {
                OwnName.await(key, host);
            }
        }
    }

    static void awaitInServerLine(Properties members, long id) {
        Matcher line = CLIENT_HOST.matcher(members.getProperty("server." + id, ""));
        if (line.matches()) {
            OwnName.await("server." + id, line.group(1));
        }
    }
}
