package dev.orca.tree;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;

/**
 * What each transaction does to the tree. A transaction fails only when it is replayed on a fuzzy snapshot that already
 * holds something later. It then does what is needed for the replay to end in the right tree.
 */
final class Rules {
    private final Draft draft;
    private final Quotas quotas;

    Rules(Draft draft) {
        this.draft = draft;
        this.quotas = new Quotas(draft);
    }

    Outcome apply(Txn txn, long zxid, long time, List<Change> changes) {
        if (txn instanceof Txn.SetData set) {
            return setData(set, zxid, time, changes);
        } else if (txn instanceof Txn.Create create) {
            return create(create, zxid, time, changes);
        } else if (txn instanceof Txn.Delete delete) {
            return Outcome.of(delete(delete.path(), zxid, changes), delete.path());
        } else if (txn instanceof Txn.Multi multi) {
            return multi(multi, zxid, time, changes);
        } else if (txn instanceof Txn.SetAcl set) {
            return setAcl(set);
        } else if (txn instanceof Txn.Check check) {
            return Outcome.of(Outcome.OK, check.path());
        } else if (txn instanceof Txn.OpenSession open) {
            draft.ledger().openSession(open.session(), open.timeoutMillis());
            return Outcome.of(Outcome.OK, null);
        } else if (txn instanceof Txn.CloseSession close) {
            closeSession(close, zxid, changes);
            return Outcome.of(Outcome.OK, null);
        }
        return Outcome.of(((Txn.Refused) txn).error(), null);
    }

    private Outcome create(Txn.Create create, long zxid, long time, List<Change> changes) {
        NodePath path = NodePath.of(create.path());
        if (!path.hasName()) {
            return Outcome.of(Outcome.BAD_ARGUMENTS, create.path());
        }
        Spot parent = draft.locate(path.parent());
        if (parent == null) {
            return Outcome.of(Outcome.NO_NODE, create.path());
        }
        StoredStat parentStat = parent.stat().afterChildCreated(create.parentCversion(), zxid);
        Spot existing = parent.child(path);
        if (existing != null && existing.stat().czxid() < zxid) {
            // No sound log has this. Doing as ZooKeeper does keeps a mixed ensemble's trees equal, and destroys
            // nothing.
            draft.setAcl(existing, existing.stat(), create.acl());
            draft.setStat(requireNonNull(draft.locate(path.parent())), parentStat);
            return Outcome.of(Outcome.NODE_EXISTS, create.path());
        }
        if (existing != null) {
            // A fuzzy snapshot holds it too early. The log has all of its history from here on.
            remove(parent, parent.stat(), existing);
            parent = requireNonNull(draft.locate(path.parent()));
        }
        StoredStat stat = StoredStat.created(zxid, time, create.owner());
        changes.add(new Change(Change.Kind.CREATED, create.path(), create.acl()));
        changes.add(childrenChanged(parent));
        Header header = draft.insert(parent, parentStat, path, stat, create.acl(), create.value());
        quotas.created(path, header.valueBytes());
        return done(create.path(), header);
    }

    private int delete(String text, long zxid, List<Change> changes) {
        NodePath path = NodePath.of(text);
        if (!path.hasName()) {
            return Outcome.BAD_ARGUMENTS;
        }
        Spot parent = draft.locate(path.parent());
        if (parent == null) {
            return Outcome.NO_NODE;
        }
        StoredStat parentStat = parent.stat().afterChildDeleted(zxid);
        Spot spot = parent.child(path);
        if (spot == null) {
            draft.setStat(parent, parentStat);
            return Outcome.NO_NODE;
        }
        changes.add(new Change(Change.Kind.DELETED, text, draft.acl(spot)));
        changes.add(childrenChanged(parent));
        remove(parent, parentStat, spot);
        return Outcome.OK;
    }

    private void remove(Spot parent, StoredStat parentStat, Spot spot) {
        Header removed = spot.header();
        draft.remove(parent, parentStat, spot);
        if (removed.childCount() == 0) {
            quotas.charge(spot.path(), -1, -removed.valueBytes());
        } else {
            // Only in a replay, which will create the children again. They may have quotas of their own.
            quotas.recountAll();
        }
    }

    private Change childrenChanged(Spot parent) {
        String path = parent.above() == null ? "/" : parent.path().toString();
        return new Change(Change.Kind.CHILDREN_CHANGED, path, draft.acl(parent));
    }

    private Outcome setData(Txn.SetData set, long zxid, long time, List<Change> changes) {
        Spot spot = draft.locate(NodePath.of(set.path()));
        if (spot == null) {
            return Outcome.of(Outcome.NO_NODE, set.path());
        }
        int oldBytes = spot.header().valueBytes();
        changes.add(new Change(Change.Kind.DATA_CHANGED, set.path(), draft.acl(spot)));
        Header header = draft.setValue(spot, spot.stat().withData(set.version(), zxid, time), set.value());
        quotas.charge(spot.path(), 0, header.valueBytes() - oldBytes);
        return done(set.path(), header);
    }

    private Outcome setAcl(Txn.SetAcl set) {
        Spot spot = draft.locate(NodePath.of(set.path()));
        if (spot == null) {
            return Outcome.of(Outcome.NO_NODE, set.path());
        }
        return done(set.path(), draft.setAcl(spot, spot.stat().withAversion(set.aversion()), set.acl()));
    }

    private Outcome multi(Txn.Multi multi, long zxid, long time, List<Change> changes) {
        boolean refused = multi.isRefused();
        boolean pastRefusal = false;
        int error = Outcome.OK;
        List<Outcome> outcomes = new ArrayList<>(multi.parts().size());
        for (Txn.Part part : multi.parts()) {
            pastRefusal |= part instanceof Txn.Refused;
            Outcome outcome = refused && !(part instanceof Txn.Refused)
                    ? Outcome.of(pastRefusal ? Outcome.RUNTIME_INCONSISTENCY : Outcome.OK, null)
                    : apply(part, zxid, time, changes);
            outcomes.add(outcome);
            error = error == Outcome.OK ? outcome.error() : error;
        }
        return new Outcome(error, null, null, outcomes);
    }

    private void closeSession(Txn.CloseSession close, long zxid, List<Change> changes) {
        draft.ledger().closeSession(close.session());
        close.paths().forEach(path -> delete(path, zxid, changes));
        Mortals.paths(draft.ledger().mortals(), Lifetime.EPHEMERAL, close.session())
                .forEach(path -> delete(path, zxid, changes));
    }

    /** Adds one of ZooKeeper's own znodes if it is missing. Such a znode has no history, and its parent shows none. */
    void addSystemNode(NodePath path, int aversion, Acl acl) {
        Spot parent = draft.locate(path.parent());
        if (parent != null && parent.child(path) == null) {
            StoredStat stat = StoredStat.created(0, 0, Owners.NONE).withAversion(aversion);
            draft.insert(parent, parent.stat(), path, stat, acl, new byte[0]);
        }
    }

    private Outcome done(String path, Header header) {
        return new Outcome(Outcome.OK, path, Stat.of(header, draft.ledger().owners()), List.of());
    }
}
