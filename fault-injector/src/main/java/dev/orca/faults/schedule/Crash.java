package dev.orca.faults.schedule;

import dev.orca.faults.BadInputException;
import dev.orca.faults.Names;

/** How servers leave: one after the other, lowest number first, or at once if the gap is 0. */
public record Crash(FaultKind kind, int gapMillis) {
    public static final Crash DEFAULT = new Crash(FaultKind.POWER_CUT, 50);
    static final int MAX_GAP_MILLIS = 60_000;

    public Crash {
        if (gapMillis < 0 || gapMillis > MAX_GAP_MILLIS) {
            throw new BadInputException("the gap must be 0 to " + MAX_GAP_MILLIS + " ms, not " + gapMillis);
        }
    }

    String text() {
        return Names.of(kind) + (gapMillis == DEFAULT.gapMillis ? "" : ":" + gapMillis);
    }
}
