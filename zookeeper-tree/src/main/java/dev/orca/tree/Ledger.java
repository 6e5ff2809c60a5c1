package dev.orca.tree;

import org.jspecify.annotations.Nullable;

/** All that a writer keeps beside the znodes. It hears of each znode that comes, changes or goes. */
final class Ledger {
    private final TreeSettings settings;
    private final Digests digests;
    private final AclPool acls = new AclPool();
    private long burst;
    private Page sessions = Page.EMPTY;
    private Page mortals = Page.EMPTY;
    private long zooKeeperDigest;
    private long orcaDigest;
    private long pathChars;
    private long ephemeralCount;
    private long quotaCount;

    Ledger(TreeSettings settings) {
        this.settings = settings;
        this.digests = new Digests(settings.digestCharset());
    }

    long burst() {
        return burst;
    }

    Owners owners() {
        return settings.owners();
    }

    AclTable acls() {
        return acls.table();
    }

    Page mortals() {
        return mortals;
    }

    long zooKeeperDigest() {
        return zooKeeperDigest;
    }

    long orcaDigest() {
        return orcaDigest;
    }

    boolean hasQuotas() {
        return quotaCount > 0;
    }

    /** Ends the burst, so that nothing made so far changes again. */
    Tree publish(Object root, long zxid) {
        burst++;
        Tree.Totals totals = new Tree.Totals(zxid, zooKeeperDigest, orcaDigest, pathChars, ephemeralCount, acls.size());
        return new Tree(root, acls(), sessions, mortals, owners(), totals);
    }

    void openSession(long id, int timeoutMillis) {
        sessions = Sessions.with(sessions, id, timeoutMillis, burst);
    }

    void closeSession(long id) {
        sessions = Sessions.without(sessions, id, burst);
    }

    Header add(NodePath path, StoredStat stat, Acl acl, byte @Nullable [] value, int childCount) {
        Header header = header(path, stat, acls.acquire(acl, burst), childCount, value);
        Lifetime lifetime = owners().lifetime(stat.owner());
        if (lifetime != Lifetime.PERSISTENT) {
            mortals = Mortals.with(mortals, lifetime, stat.owner(), path, burst);
        }
        count(path, lifetime, 1);
        sum(path, header, 1);
        return header;
    }

    void remove(NodePath path, Header header) {
        Lifetime lifetime = owners().lifetime(header.stat().owner());
        if (lifetime != Lifetime.PERSISTENT) {
            mortals = Mortals.without(mortals, lifetime, header.stat().owner(), path, burst);
        }
        count(path, lifetime, -1);
        sum(path, header, -1);
        acls.release(header.aclId(), burst);
    }

    Header changeValue(NodePath path, Header old, StoredStat stat, byte @Nullable [] value) {
        return replace(path, old, header(path, stat, old.aclId(), old.childCount(), value));
    }

    Header changeChildren(NodePath path, Header old, StoredStat stat, int childCount) {
        return changeStat(path, old, stat, old.aclId(), childCount);
    }

    Header changeAcl(NodePath path, Header old, StoredStat stat, Acl acl) {
        Header header = changeStat(path, old, stat, acls.acquire(acl, burst), old.childCount());
        acls.release(old.aclId(), burst);
        return header;
    }

    private Header changeStat(NodePath path, Header old, StoredStat stat, int aclId, int childCount) {
        int term = digests.zooKeeperTermAfter(path, old, stat);
        return replace(path, old, new Header(stat, aclId, childCount, old.valueLength(), old.valueCrc(), term));
    }

    private Header header(NodePath path, StoredStat stat, int aclId, int childCount, byte @Nullable [] value) {
        int length = value == null ? Header.NULL_VALUE : value.length;
        int crc = value == null ? 0 : Cell.crc(value, 0, length);
        return new Header(stat, aclId, childCount, length, crc, digests.zooKeeperTerm(path, value, stat));
    }

    private Header replace(NodePath path, Header old, Header header) {
        sum(path, old, -1);
        sum(path, header, 1);
        return header;
    }

    private void sum(NodePath path, Header header, long sign) {
        zooKeeperDigest += sign * Integer.toUnsignedLong(header.zooKeeperCrc());
        orcaDigest += sign * Digests.orcaTerm(path, header, acls());
    }

    private void count(NodePath path, Lifetime lifetime, long sign) {
        pathChars += sign * path.chars();
        ephemeralCount += lifetime == Lifetime.EPHEMERAL ? sign : 0;
        quotaCount += SystemPaths.isQuotaLimits(path) ? sign : 0;
    }
}
