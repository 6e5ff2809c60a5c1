package dev.orca.client;

import org.jspecify.annotations.Nullable;

/**
 * A {@link Barrier} could not vouch for its writes: any of them may have been lost. Waiting again does not help, which
 * is why this is no {@code KeeperException} for a retry loop to catch. Check or repeat the writes under a new barrier.
 */
public final class WritesInDoubtException extends Exception {
    private static final long serialVersionUID = 1;

    WritesInDoubtException(String reason, @Nullable Throwable cause) {
        super("writes may have been lost: " + reason, cause);
    }
}
