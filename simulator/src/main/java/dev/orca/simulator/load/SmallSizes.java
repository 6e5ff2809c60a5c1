package dev.orca.simulator.load;

import java.util.List;

/** Buffers and limits that are made small, so that a few requests reach their ends, and a start allocates little. */
final class SmallSizes {
    private static final String SERVER = "dev/orca/server/";

    /** @param in the start of the names of the classes, which all have a copy of the constant */
    record Size(String in, int shipped, int small) {}

    static final List<Size> ALL = List.of(
            new Size(SERVER + "storage/", 256 << 10, 1024),
            new Size(SERVER + "storage/log/Log", 1 << 20, 1024),
            new Size(SERVER + "storage/log/LogSegment", 64 << 10, 256),
            new Size(SERVER + "storage/log/RingFile", 4 << 20, 2048),
            new Size(SERVER + "storage/snapshot/", 64 << 10, 512),
            new Size(SERVER + "storage/snapshot/", (64 << 10) + 34, 512 + 34),
            new Size(SERVER + "storage/snapshot/", 4 << 20, 1024),
            new Size(SERVER + "repair/", 4 << 20, 1024),
            new Size(SERVER + "link/Handshake", 64 << 10, 512),
            new Size(SERVER + "link/SocketLink", 256 << 10, 512),
            new Size(SERVER + "request/", 32 << 10, 512),
            new Size(SERVER + "request/ClientMemory", 2 << 20, 1024),
            new Size(SERVER + "request/Outbox", 4 << 20, 2048),
            new Size(SERVER + "request/Outbox", 1000, 8),
            new Size(SERVER + "request/Outbox", 64 << 10, 1024),
            new Size(SERVER + "request/Inbox", 256 << 10, 2048),
            new Size(SERVER + "request/ReplyCost", 500, 2),
            new Size(SERVER + "request/ReplyCost", 256 << 10, 1000),
            new Size(SERVER + "lane/VirtualNodes", 128 << 10, 1024),
            new Size("dev/orca/query/Scan", 20_000, 5),
            new Size("dev/orca/query/Index", 20_000, 4),
            new Size("dev/orca/query/PageText", 512_000, 2000),
            new Size("dev/orca/tree/SnapshotWriter", 64 << 10, 512),
            new Size("dev/orca/core/lead/Feed", 1 << 20, 1024),
            new Size("dev/orca/core/lead/Cursor", 8 << 20, 512),
            new Size("dev/orca/core/lead/Proposer", 512, 16),
            new Size("dev/orca/cad/ChangedPaths", 1 << 20, 32),
            new Size("dev/orca/cad/Questions", 1024, 4),
            // The least number of transactions that a leader keeps in memory for a sync.
            new Size("org/apache/zookeeper/server/ZKDatabase", 500, 4));

    private SmallSizes() {}
}
