package dev.orca.core.repair;

/** A witness shows its epoch as a negative number. Its own vote so loses to any data voter's, and still tells of its past. */
public final class WitnessVote {
    private WitnessVote() {}

    public static long shownEpoch(long currentEpoch) {
        return ~currentEpoch;
    }

    /** Of any vote. A server that cannot stand at all shows the lowest number, which stays. */
    static long trueEpoch(long shown) {
        return shown < 0 && shown != Long.MIN_VALUE ? ~shown : shown;
    }
}
