package org.apache.zookeeper.server;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Takes paths apart as ZooKeeper does for its quotas and metrics. It does so on every read and write, with
 * {@code String.split} and a stream. Internal to Orca.
 */
@NullMarked
public final class OrcaPaths {
    private OrcaPaths() {}

    /** The name after the first slash, or null if only slashes follow. */
    public static @Nullable String topNamespace(@Nullable String path) {
        int start = path == null ? 0 : path.indexOf('/') + 1;
        if (path == null || start == 0) {
            return null;
        }
        for (int index = start; index < path.length(); index++) {
            if (path.charAt(index) != '/') {
                return path.substring(start, endOfName(path, start));
            }
        }
        return null;
    }

    /** The names between the slashes, without blank ones. */
    public static String[] names(String path) {
        List<String> names = new ArrayList<>();
        for (int start = 0; start < path.length(); start = endOfName(path, start) + 1) {
            String name = path.substring(start, endOfName(path, start));
            if (!name.trim().isEmpty()) {
                names.add(name);
            }
        }
        return names.toArray(new String[0]);
    }

    private static int endOfName(String path, int start) {
        int slash = path.indexOf('/', start);
        return slash < 0 ? path.length() : slash;
    }
}
