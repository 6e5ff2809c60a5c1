package dev.orca.tree;

/** A znode's stat as clients see it, in the order of ZooKeeper's fields. */
public record Stat(
        long czxid,
        long mzxid,
        long ctime,
        long mtime,
        int version,
        int cversion,
        int aversion,
        long ephemeralOwner,
        int dataLength,
        int numChildren,
        long pzxid) {
    static Stat of(Header header, Owners owners) {
        StoredStat stored = header.stat();
        int deletedChildren = stored.cversion() - header.childCount();
        return new Stat(
                stored.czxid(),
                stored.mzxid(),
                stored.ctime(),
                stored.mtime(),
                stored.version(),
                stored.cversion() + deletedChildren,
                stored.aversion(),
                owners.lifetime(stored.owner()) == Lifetime.EPHEMERAL ? stored.owner() : 0,
                header.valueBytes(),
                header.childCount(),
                stored.pzxid());
    }
}
