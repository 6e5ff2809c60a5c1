package dev.orca.simulator.check;

import java.util.List;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;

/** A znode of the {@link Model}. Once its transaction is over, only copies of it change. */
final class Znode {
    final Stat stat;
    byte[] value;
    List<ACL> acl;
    /** Numbers its sequential children. */
    int childrenEver;

    Znode(byte[] value, List<ACL> acl) {
        this(value, acl, new Stat());
    }

    private Znode(byte[] value, List<ACL> acl, Stat stat) {
        this.stat = stat;
        this.value = value;
        this.acl = acl;
    }

    Znode copy() {
        Znode copy = new Znode(
                value,
                acl,
                new Stat(
                        stat.getCzxid(),
                        stat.getMzxid(),
                        stat.getCtime(),
                        stat.getMtime(),
                        stat.getVersion(),
                        stat.getCversion(),
                        stat.getAversion(),
                        stat.getEphemeralOwner(),
                        stat.getDataLength(),
                        stat.getNumChildren(),
                        stat.getPzxid()));
        copy.childrenEver = childrenEver;
        return copy;
    }

    boolean allows(String address, int permission) {
        return acl.stream()
                .anyMatch(entry -> (entry.getPerms() & permission) != 0
                        && (entry.getId().getScheme().equals("world")
                                || entry.getId().getId().equals(address)));
    }
}
