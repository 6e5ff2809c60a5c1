package dev.orca.tree;

/**
 * A znode's stat as snapshots hold it and as the preparation of a request needs it.
 *
 * @param cversion how many children were ever created, which is also the next sequence number
 * @param owner a session, zero, or a mark of {@link Owners}
 */
public record StoredStat(
        long czxid,
        long mzxid,
        long ctime,
        long mtime,
        int version,
        int cversion,
        int aversion,
        long owner,
        long pzxid) {
    static StoredStat created(long zxid, long time, long owner) {
        return new StoredStat(zxid, zxid, time, time, 0, 0, 0, owner, zxid);
    }

    StoredStat withData(int newVersion, long zxid, long time) {
        return new StoredStat(czxid, zxid, ctime, time, newVersion, cversion, aversion, owner, pzxid);
    }

    StoredStat withAversion(int newAversion) {
        return new StoredStat(czxid, mzxid, ctime, mtime, version, cversion, newAversion, owner, pzxid);
    }

    /** A fuzzy snapshot may hold a later state than the transaction replayed on it, so this never steps back. */
    StoredStat afterChildCreated(int newCversion, long zxid) {
        int next = newCversion == Txn.Create.NEXT_CVERSION ? cversion + 1 : newCversion;
        return next > cversion ? withChildren(next, zxid) : this;
    }

    StoredStat afterChildDeleted(long zxid) {
        return zxid > pzxid ? withChildren(cversion, zxid) : this;
    }

    private StoredStat withChildren(int newCversion, long zxid) {
        return new StoredStat(czxid, mzxid, ctime, mtime, version, newCversion, aversion, owner, zxid);
    }
}
