package dev.orca.tree;

import org.jspecify.annotations.Nullable;

/** One znode as it was when it was found. It does not change, even if it came from a {@link TreeWriter}. */
public final class Node {
    private final byte[] cell;
    private final byte @Nullable [] largeValue;
    private final Header header;
    private final Acl acl;
    private final Owners owners;
    private final long childNameChars;
    private final long descendants;
    private final long descendantBytes;

    Node(Object entry, AclTable acls, Owners owners) {
        this.cell = Branch.cell(entry);
        this.largeValue = Branch.largeValue(entry);
        this.header = Header.of(entry);
        this.acl = acls.get(header.aclId());
        this.owners = owners;
        this.childNameChars = Branch.childNameChars(entry);
        this.descendants = Branch.descendants(entry);
        this.descendantBytes = Branch.descendantBytes(entry);
    }

    /** Empty for the root. */
    public String name() {
        return Cell.keyText(cell, 0);
    }

    /** The caller must not change the array, which may be the tree's own. Each call checks a large value anew. */
    public byte @Nullable [] value() {
        return header.value(cell, largeValue);
    }

    /** A large value's own array, only to count the memory that this node keeps alive. Null for a small value. */
    public byte @Nullable [] unverifiedArray() {
        return largeValue;
    }

    public Stat stat() {
        return Stat.of(header, owners);
    }

    public StoredStat storedStat() {
        return header.stat();
    }

    public int childCount() {
        return header.childCount();
    }

    /** The lengths of its children's names, added up. */
    public long childNameChars() {
        return childNameChars;
    }

    public Lifetime lifetime() {
        return owners.lifetime(header.stat().owner());
    }

    public Acl acl() {
        return acl;
    }

    /** How many znodes lie below this one, at any depth. */
    public long descendants() {
        return descendants;
    }

    /** The bytes in the values of this znode and all below it. */
    public long subtreeBytes() {
        return header.valueBytes() + descendantBytes;
    }

    /** This znode's term in ZooKeeper's digest, from which a leader predicts the digest after a proposal. */
    public long zooKeeperDigest() {
        return Integer.toUnsignedLong(header.zooKeeperCrc());
    }
}
