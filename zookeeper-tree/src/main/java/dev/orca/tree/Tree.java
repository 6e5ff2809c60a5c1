package dev.orca.tree;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * One version of the tree. It never changes, and any thread may read it with no lock. Holding it keeps alive whatever
 * later versions have replaced, which is at most one more tree.
 */
public final class Tree implements TreeView {
    private final Object root;
    private final AclTable acls;
    private final Page sessions;
    private final Page mortals;
    private final Owners owners;
    private final Totals totals;

    record Totals(
            long zxid, long zooKeeperDigest, long orcaDigest, long pathChars, long ephemeralCount, int aclCount) {}

    Tree(Object root, AclTable acls, Page sessions, Page mortals, Owners owners, Totals totals) {
        this.root = root;
        this.acls = acls;
        this.sessions = sessions;
        this.mortals = mortals;
        this.owners = owners;
        this.totals = totals;
    }

    @Override
    public long zxid() {
        return totals.zxid;
    }

    @Override
    public @Nullable Node find(String path) {
        Object entry = NodePath.of(path).findIn(root);
        return entry == null ? null : new Node(entry, acls, owners);
    }

    /** In name order. The parent must exist. */
    public List<String> childNames(String parent) {
        List<String> names = new ArrayList<>(Header.of(existing(parent)).childCount());
        eachChildName(parent).forEachRemaining(names::add);
        return names;
    }

    /** The same, each decoded as it is taken. */
    public Iterator<String> eachChildName(String parent) {
        Cursor cursor = new Cursor(Branch.children(existing(parent)));
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return cursor.hasNext();
            }

            @Override
            public String next() {
                return Cell.keyText(Branch.cell(cursor.next()), 0);
            }
        };
    }

    /** None if there is no such znode. */
    public Children childrenOf(String parent) {
        Object entry = NodePath.of(parent).findIn(root);
        return entry == null
                ? Children.NONE
                : new Children(Branch.children(entry), Header.of(entry).childCount(), acls, owners);
    }

    private Object existing(String path) {
        Object entry = NodePath.of(path).findIn(root);
        if (entry == null) {
            throw new NoSuchElementException("There is no znode " + path);
        }
        return entry;
    }

    /** The timeout of each open session, in milliseconds. */
    public Map<Long, Integer> sessions() {
        return Sessions.timeouts(sessions);
    }

    @Override
    public List<String> ephemerals(long session) {
        return Mortals.paths(mortals, Lifetime.EPHEMERAL, session);
    }

    public Map<Long, List<String>> ephemeralsBySession() {
        return Mortals.ephemeralsBySession(mortals);
    }

    public List<String> containers() {
        return Mortals.paths(mortals, Lifetime.CONTAINER, Owners.NONE);
    }

    public List<String> ttls() {
        return Mortals.paths(mortals, Lifetime.TTL, Owners.NONE);
    }

    @Override
    public @Nullable String nearestQuota(String path) {
        return Quotas.nearest(root, NodePath.of(path));
    }

    @Override
    public long zooKeeperDigest() {
        return totals.zooKeeperDigest;
    }

    @Override
    public long orcaDigest() {
        return totals.orcaDigest;
    }

    /** As ZooKeeper reports it, which counts the root under both of its names. */
    public long reportedNodeCount() {
        return Branch.descendants(root) + 2;
    }

    /** As ZooKeeper reports it: the lengths of all paths and values, with the root under both of its names. */
    public long reportedDataSize() {
        long rootBytes = Header.of(existing("/")).valueBytes();
        return totals.pathChars + "/".length() + 2 * rootBytes + Branch.descendantBytes(root);
    }

    public long ephemeralCount() {
        return totals.ephemeralCount;
    }

    /** How many different ACLs are in use. */
    public int aclCount() {
        return totals.aclCount;
    }

    /** Sees znodes, parents first and children in name order. */
    public interface Visitor {
        /** Returns whether to go on to its children. The depth of the first znode is zero. */
        boolean enter(String path, int depth, Node node);
    }

    /** The top must exist. */
    public void visit(String top, Visitor visitor) {
        for (Walk walk = new Walk(NodePath.of(top), existing(top)); walk.advance(); ) {
            String path = walk.path().length() == 0 ? "/" : walk.path().toString();
            if (!visitor.enter(path, walk.depth(), new Node(walk.entry(), acls, owners))) {
                walk.skipChildren();
            }
        }
    }

    /** Costs a look at each ACL in use. */
    public boolean isReadableByAnyone() {
        return acls.byId().values().stream().allMatch(Acl::isReadableByAnyone);
    }

    /** Costs a walk of the tree. */
    public boolean hasOnlyAsciiPaths() {
        for (Walk walk = walk(); walk.advance(); ) {
            if (walk.path().chars() != walk.path().length()) {
                return false;
            }
        }
        return true;
    }

    Walk walk() {
        return new Walk(NodePath.ROOT, existing("/"));
    }

    AclTable acls() {
        return acls;
    }
}
