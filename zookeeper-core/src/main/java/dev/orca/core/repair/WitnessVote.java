package dev.orca.core.repair;

/** A witness shows its epoch as a negative number. Its own vote so loses to any data voter's, and still tells of its past. */
public final class WitnessVote {
    private WitnessVote() {}

    public static long shownEpoch(long currentEpoch) {
        return ~currentEpoch;
    }

    /** Whether a vote with this epoch is for a witness. A server that cannot stand at all shows the lowest number. */
    static boolean isOwn(long shown) {
        return shown < 0 && shown != Long.MIN_VALUE;
    }

    static long trueEpoch(long shown) {
        return isOwn(shown) ? ~shown : shown;
    }
}
