package dev.orca.query;

import dev.orca.tree.Acl;
import dev.orca.tree.Node;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How many of an index's children have which ACL, whatever their values. It bounds what a reader's hidden matches can
 * cost before any is looked at. To give up on the index only after meeting too many would tell the reader of them.
 */
final class Restrictions {
    private static final int MAX_ACLS = 64;

    /** Children by {@link Scan#weight}, for each ACL that does not let anyone read. */
    private final Map<Acl, Long> byAcl = new HashMap<>();

    /** The cost, for one identity, of those whose ACLs found no room above. */
    private long others;

    Restrictions copy() {
        Restrictions copy = new Restrictions();
        copy.byAcl.putAll(byAcl);
        copy.others = others;
        return copy;
    }

    /** @param sign 1 for a child that comes, and -1 for one that goes */
    void count(@Nullable Node child, int sign) {
        if (child == null || child.acl().isReadableByAnyone()) {
            return;
        }
        long weight = sign * Scan.weight(child.name());
        // No ACL gets room while some of its children may be among the others.
        if (byAcl.containsKey(child.acl()) || (others == 0 && byAcl.size() < MAX_ACLS)) {
            byAcl.merge(child.acl(), weight, (old, more) -> old + more == 0 ? null : old + more);
        } else {
            others += weight * (1 + child.acl().size());
        }
    }

    /** Whether looking at every child that may be hidden from this reader fits the budget. */
    boolean hideLittleFrom(Reader reader, String parent, long budget) {
        long cost = others * reader.identities();
        for (Map.Entry<Acl, Long> entry : byAcl.entrySet()) {
            long check = (long) entry.getKey().size() * reader.identities();
            boolean hidden = check > Scan.BUDGET / MAX_ACLS || !reader.mayRead(parent, entry.getKey());
            cost += hidden ? entry.getValue() * (1 + check) : 0;
        }
        return cost <= budget;
    }
}
