package dev.orca.tree;

/** The znodes to which ZooKeeper gives a meaning. */
final class SystemPaths {
    static final NodePath ZOOKEEPER = NodePath.of("/zookeeper");
    static final NodePath CONFIG = NodePath.of("/zookeeper/config");
    static final NodePath QUOTA = NodePath.of("/zookeeper/quota");
    /** The last name of a quota's limits. */
    static final NodePath LIMITS = NodePath.of("/zookeeper_limits");
    /** The last name of a quota's usage. */
    static final NodePath USAGE = NodePath.of("/zookeeper_stats");

    private SystemPaths() {}

    static boolean isQuotaLimits(NodePath path) {
        return path.isBelow(QUOTA) && path.endsWith(LIMITS);
    }

    static boolean isQuotaUsage(NodePath path) {
        return path.isBelow(QUOTA) && path.endsWith(USAGE);
    }
}
