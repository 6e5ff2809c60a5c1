package dev.orca.core;

/** Arithmetic and spelling of transaction ids. */
public final class Zxids {
    /** No transaction, or one that is not known. */
    public static final long NONE = -1;

    /** The highest counter that an epoch has room for. */
    public static final long LAST_COUNTER = 0xffff_ffffL;

    private Zxids() {}

    /** As ZooKeeper's log lines spell it. */
    public static String hex(long zxid) {
        return "0x" + Long.toHexString(zxid);
    }

    public static long epoch(long zxid) {
        return zxid >> 32;
    }

    /** Zero for the zxid that names the start of an epoch, which no transaction has. */
    public static long counter(long zxid) {
        return zxid & LAST_COUNTER;
    }

    /** The zxid that names the start of an epoch. */
    public static long start(long epoch) {
        return epoch << 32;
    }

    /** Whether one transaction can come right after the other in a log. */
    public static boolean follows(long previous, long next) {
        return next == previous + 1 || (next > previous && counter(next) == 1);
    }

    /** True if the number alone does not tell which transaction came before. */
    public static boolean opensEpoch(long zxid) {
        return counter(zxid) <= 1;
    }
}
