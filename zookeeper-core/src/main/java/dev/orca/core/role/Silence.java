package dev.orca.core.role;

import dev.orca.core.wire.Link;

/**
 * How both ends of a link notice a lost site, where a witness votes. Such a site resets no connection, and {@code
 * syncLimit} is usually ten seconds.
 *
 * <p>The leader must give up as soon as its followers do. It answers its clients' pings, so a lock holder would otherwise
 * feel safe after the next leader has expired its session.
 */
public final class Silence {
    private static final int MAX_PERIODS = 6;

    private final Link link;
    private long heardBytes;
    private int periods;

    public Silence(Link link) {
        this.link = link;
    }

    /** @param excused nothing could have been heard */
    public void floorPeriodPassed(boolean excused) {
        long bytes = link.receivedBytes();
        periods = excused || bytes != heardBytes ? 0 : periods + 1;
        heardBytes = bytes;
    }

    public boolean isTooLong() {
        return periods >= MAX_PERIODS && link.receivedBytes() == heardBytes;
    }
}
