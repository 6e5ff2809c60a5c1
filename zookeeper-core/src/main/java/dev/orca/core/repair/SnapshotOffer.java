package dev.orca.core.repair;

import java.util.regex.Pattern;

/**
 * A good snapshot that a server will lend.
 *
 * @param end the highest zxid whose effects may be inside
 */
public record SnapshotOffer(String name, long end, long sizeBytes) {
    private static final Pattern NAME = Pattern.compile("snapshot\\.[0-7]?[0-9a-f]{1,15}(\\.gz|\\.snappy)?");

    public SnapshotOffer {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("not the name of a snapshot");
        }
    }

    public long zxid() {
        return Long.parseLong(name.split("\\.", -1)[1], 16);
    }
}
