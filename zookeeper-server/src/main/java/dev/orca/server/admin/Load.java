package dev.orca.server.admin;

import java.util.List;

/**
 * The answer to {@code orca top}: what one server's clients asked of it during some time, the busiest first.
 *
 * @param total of all clients, also those that are not listed
 */
public record Load(long millis, Counts total, List<Client> clients, List<Znode> paths) {
    public static final int MAX_MILLIS = 60_000;
    public static final int MAX_ROWS = 150;

    public record Query(int millis, int limit) {}

    public record Counts(long reads, long writes, long bytesIn) {
        public long requests() {
            return reads + writes;
        }
    }

    public record Client(String address, long session, String user, Counts counts, long bytesOut) {}

    /** @param path a create or a delete counts as its parent's {@code /*} */
    public record Znode(String path, Counts counts) {}
}
