package dev.orca.tree;

import org.jspecify.annotations.Nullable;

/** The znodes of the version being made, and the few edits from which every transaction is built. */
final class Draft {
    private final Ledger ledger;
    private Object root;

    Draft(Ledger ledger, Object root) {
        this.ledger = ledger;
        this.root = root;
    }

    Ledger ledger() {
        return ledger;
    }

    Object root() {
        return root;
    }

    @Nullable
    Spot locate(NodePath path) {
        return Spot.locate(root, path);
    }

    Acl acl(Spot spot) {
        return ledger.acls().get(spot.header().aclId());
    }

    /** The parent must have been asked for this child, and not have it. */
    Header insert(
            Spot parent, StoredStat parentStat, NodePath path, StoredStat stat, Acl acl, byte @Nullable [] value) {
        Header header = ledger.add(path, stat, acl, value, 0);
        Object child = Branch.leaf(header.toCell(path, value), value, ledger.burst());
        Page children = Branch.children(parent.entry()).with(child, ledger.burst());
        changeChildren(parent, parentStat, children, path.nameChars(), 1, header.valueBytes());
        return header;
    }

    /** Removes all below the znode too. */
    void remove(Spot parent, StoredStat parentStat, Spot spot) {
        NodePath path = spot.path();
        long nodes = 1 + Branch.descendants(spot.entry());
        long bytes = spot.header().valueBytes() + Branch.descendantBytes(spot.entry());
        if (nodes == 1) {
            ledger.remove(path, spot.header());
        } else {
            for (Walk walk = new Walk(path, spot.entry()); walk.advance(); ) {
                ledger.remove(walk.path(), Header.of(walk.entry()));
            }
        }
        Page children =
                Branch.children(parent.entry()).without(path.bytes(), path.nameStart(), path.length(), ledger.burst());
        changeChildren(parent, parentStat, children, -path.nameChars(), -nodes, -bytes);
    }

    Header setValue(Spot spot, StoredStat stat, byte @Nullable [] value) {
        Header old = spot.header();
        Header header = ledger.changeValue(spot.path(), old, stat, value);
        Object entry = Branch.withValue(spot.entry(), header.toCell(spot.path(), value), value, ledger.burst());
        link(spot, entry, 0, header.valueBytes() - old.valueBytes());
        return header;
    }

    Header setAcl(Spot spot, StoredStat stat, Acl acl) {
        Header header = ledger.changeAcl(spot.path(), spot.header(), stat, acl);
        link(spot, withHeader(spot, header).smallest(), 0, 0);
        return header;
    }

    void setStat(Spot spot, StoredStat stat) {
        changeChildren(spot, stat, Branch.children(spot.entry()), 0, 0, 0);
    }

    /** @param nameChars of the child that came, or less than zero of the one that went */
    private void changeChildren(Spot spot, StoredStat stat, Page children, int nameChars, long nodes, long bytes) {
        Header old = spot.header();
        Branch branch = withHeader(
                spot, ledger.changeChildren(spot.path(), old, stat, old.childCount() + Integer.signum(nameChars)));
        branch.setChildren(children);
        branch.addChildNameChars(nameChars);
        branch.addBelow(nodes, bytes);
        link(spot, branch.smallest(), nodes, bytes);
    }

    private Branch withHeader(Spot spot, Header header) {
        Branch branch = Branch.owned(spot.entry(), ledger.burst());
        branch.setCell(header.toCellLike(Branch.cell(branch)));
        return branch;
    }

    /** Puts the entry in the spot, and adds to the totals of all above it. */
    private void link(Spot spot, Object entry, long nodes, long bytes) {
        Spot place = spot;
        Object fresh = entry;
        for (Spot above = spot.above(); above != null; above = above.above()) {
            Branch branch = Branch.owned(above.entry(), ledger.burst());
            if (fresh != place.entry()) {
                branch.setChildren(Branch.children(branch).with(fresh, ledger.burst()));
            }
            branch.addBelow(nodes, bytes);
            fresh = branch;
            place = above;
        }
        root = fresh;
    }
}
