package dev.orca.cad;

/**
 * From a learner to its leader. Every field is cumulative, so the newest report says everything.
 *
 * @param stamp the learner's clock before sending; a lease granted for this report counts from it
 * @param echo the stamp of the newest {@link Status} that the learner has processed
 * @param demand a client waits for this zxid to be committed and durable
 * @param wantsLease false hands the lease back, and is sent only once the learner has stopped using it
 */
public record Report(long stamp, long echo, Progress progress, long demand, Question question, boolean wantsLease) {}
