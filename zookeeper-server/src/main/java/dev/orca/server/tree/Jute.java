package dev.orca.server.tree;

import dev.orca.tree.Acl;
import dev.orca.tree.StoredStat;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.data.StatPersisted;
import org.jspecify.annotations.Nullable;

/** Translates stats and ACLs between the tree's types and those of ZooKeeper's wire format. */
public final class Jute {
    private Jute() {}

    public static Stat stat(dev.orca.tree.Stat stat) {
        Stat copy = new Stat();
        fill(copy, stat);
        return copy;
    }

    /** ZooKeeper passes null where it wants no stat. */
    public static void fill(@Nullable Stat target, dev.orca.tree.Stat stat) {
        if (target == null) {
            return;
        }
        target.setCzxid(stat.czxid());
        target.setMzxid(stat.mzxid());
        target.setCtime(stat.ctime());
        target.setMtime(stat.mtime());
        target.setVersion(stat.version());
        target.setCversion(stat.cversion());
        target.setAversion(stat.aversion());
        target.setEphemeralOwner(stat.ephemeralOwner());
        target.setDataLength(stat.dataLength());
        target.setNumChildren(stat.numChildren());
        target.setPzxid(stat.pzxid());
    }

    static StatPersisted stat(StoredStat stat) {
        return new StatPersisted(
                stat.czxid(),
                stat.mzxid(),
                stat.ctime(),
                stat.mtime(),
                stat.version(),
                stat.cversion(),
                stat.aversion(),
                stat.owner(),
                stat.pzxid());
    }

    /** The caller must not change the list. */
    public static List<ACL> acl(Acl acl) {
        if (acl.isOpen()) {
            return ZooDefs.Ids.OPEN_ACL_UNSAFE;
        }
        List<ACL> entries = new ArrayList<>();
        for (Acl.Entry entry : acl.entries()) {
            entries.add(new ACL(entry.permissions(), new Id(entry.scheme(), entry.id())));
        }
        return entries;
    }

    /** ZooKeeper takes null as open to all. */
    public static Acl acl(@Nullable List<ACL> acl) {
        if (acl == null) {
            return Acl.open();
        }
        List<Acl.Entry> entries = new ArrayList<>(acl.size());
        for (ACL entry : acl) {
            entries.add(new Acl.Entry(
                    entry.getPerms(), entry.getId().getScheme(), entry.getId().getId()));
        }
        return Acl.of(entries);
    }
}
