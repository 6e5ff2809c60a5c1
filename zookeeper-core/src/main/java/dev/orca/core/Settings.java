package dev.orca.core;

import dev.orca.cad.LeaseTimes;
import dev.orca.cad.Mode;
import java.time.Duration;

/**
 * What the core needs of a server's configuration.
 *
 * @param initTicks how long a step of the handshake or the sync may take
 * @param syncTicks how long a synced server may be silent
 * @param maxBacklogBytes how much may be proposed and not on disk before writes wait
 * @param windowBytes how much a leader keeps in memory for learners that are behind
 */
public record Settings(
        long id,
        Mode mode,
        LeaseTimes leaseTimes,
        Duration tick,
        int initTicks,
        int syncTicks,
        long maxBacklogBytes,
        long windowBytes) {
    public long heartbeatNanos() {
        return leaseTimes.heartbeat().toNanos();
    }

    /** Where a witness votes, the leader and each voter speak at least this often. TCP needs as long to resend. */
    public long floorPeriodNanos() {
        return Math.max(4 * heartbeatNanos(), Duration.ofMillis(200).toNanos());
    }
}
