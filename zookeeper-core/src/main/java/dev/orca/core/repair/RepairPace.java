package dev.orca.core.repair;

import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** When a fenced server asks the others how they stand, and when their answers are worth another attempt. */
public final class RepairPace {
    private static final Duration RETRY = Duration.ofMillis(500);
    private static final Duration RETRY_UNCHANGED = Duration.ofSeconds(10);

    private Map<Long, Message.Status> lastSurvey = Map.of();
    private Set<Long> asked = Set.of();
    private boolean urgent;
    private long surveyBeganNanos;
    private long surveyEndedNanos;
    private long lastAttemptNanos;

    /**
     * Returns whether to ask these servers now.
     *
     * @param now a round is about to begin or to end, so the repair cannot be put off
     */
    public boolean beginSurvey(Set<Long> connected, boolean now, long nowNanos) {
        if (!now && nowNanos - surveyEndedNanos < RETRY.toNanos()) {
            return false;
        }
        asked = connected;
        urgent = now;
        surveyBeganNanos = nowNanos;
        return true;
    }

    /** False if a connection has come up since the last survey. */
    public boolean hasAsked(Set<Long> connected) {
        return asked.containsAll(connected);
    }

    /** Returns whether to attempt a repair with these answers. */
    public boolean endSurvey(Map<Long, Message.Status> survey, Consent consent, long nowNanos) {
        surveyEndedNanos = nowNanos;
        boolean stale = surveyBeganNanos - lastAttemptNanos > RETRY_UNCHANGED.toNanos();
        boolean attempt = urgent || consent.acceptsLoss() || stale || !survey.equals(lastSurvey);
        if (attempt) {
            lastSurvey = survey;
            lastAttemptNanos = surveyBeganNanos;
        }
        return attempt;
    }

    /**
     * Whether a server that the last attempt left fenced gives up what is missing. A leader would heal it without a loss.
     *
     * @param waited see {@link ElectionRules#hasWaited}
     */
    public boolean givesUp(Consent consent, boolean waited) {
        return consent.acceptsLoss() && !urgent && waited && Cures.leaderless(lastSurvey);
    }
}
