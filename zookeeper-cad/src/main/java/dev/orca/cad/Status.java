package dev.orca.cad;

/**
 * From the leader to a learner, after the proposals that it refers to. Every field is cumulative.
 *
 * @param stamp the leader's clock before sending, to be echoed
 * @param flushThrough flush now if this zxid is not on disk
 * @param answered the newest {@link Question} that this status answers
 * @param writes the write rule in force
 * @param fast whether SAUCR is in fast mode
 * @param wantsReport report at once
 */
public record Status(
        long stamp,
        long committed,
        long durable,
        long flushThrough,
        long answered,
        Grant grant,
        WriteRule writes,
        boolean fast,
        boolean wantsReport) {}
