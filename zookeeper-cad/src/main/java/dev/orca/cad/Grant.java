package dev.orca.cad;

/**
 * A lease. It counts from the request, not from its own arrival: a grant can sit in the socket of a paused process
 * for minutes, long after the leader has stopped waiting for that process.
 *
 * @param requestStamp the stamp of the {@link Report} that asked, on the learner's clock
 */
public record Grant(long requestStamp, long durationNanos) {
    public static final Grant NONE = new Grant(0, 0);

    public long endNanos() {
        return requestStamp + durationNanos;
    }
}
