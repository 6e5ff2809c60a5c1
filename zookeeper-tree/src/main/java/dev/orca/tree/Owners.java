package dev.orca.tree;

/** How to read a znode's owner. ZooKeeper marks containers and TTLs in that field, in a way that its settings choose. */
public enum Owners {
    /** The default, with no TTLs. */
    PLAIN,
    /** With {@code zookeeper.extendedTypesEnabled}. */
    EXTENDED,
    /** With {@code zookeeper.emulate353TTLNodes} as well. */
    EXTENDED_AS_3_5_3;

    public static final long NONE = 0;
    public static final long CONTAINER = Long.MIN_VALUE;
    private static final long TTL_MARK = 0xffL << 56;
    private static final long MAX_TTL_MILLIS = (1L << 40) - 1;

    public static boolean isValidTtl(long millis) {
        return millis > 0 && millis <= MAX_TTL_MILLIS;
    }

    /** The owner of a znode with this TTL. */
    public static long ttl(long millis) {
        if (!isValidTtl(millis)) {
            throw new IllegalArgumentException("A TTL must be 1 to " + MAX_TTL_MILLIS + " ms, not " + millis);
        }
        return TTL_MARK | millis;
    }

    /** The TTL that this owner stands for. */
    public static long ttlMillis(long owner) {
        return owner & MAX_TTL_MILLIS;
    }

    public Lifetime lifetime(long owner) {
        if (owner == NONE) {
            return Lifetime.PERSISTENT;
        }
        if (owner == CONTAINER) {
            return Lifetime.CONTAINER;
        }
        boolean ttl = switch (this) {
            case PLAIN -> false;
            case EXTENDED -> (owner & ~MAX_TTL_MILLIS) == TTL_MARK;
            case EXTENDED_AS_3_5_3 -> owner < 0;
        };
        return ttl ? Lifetime.TTL : Lifetime.EPHEMERAL;
    }
}
