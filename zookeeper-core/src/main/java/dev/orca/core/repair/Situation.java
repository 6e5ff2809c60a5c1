package dev.orca.core.repair;

import org.jspecify.annotations.Nullable;

/**
 * What a server's right to vote rests on, at one moment.
 *
 * @param damage why its folder is fenced
 * @param refusal why it last refused a leader, unless it has had one since
 * @param outvoted it has refused a leader with a quorum, which fences it too
 * @param emptyAmong null unless it is a voter without data
 */
public record Situation(
        @Nullable String damage,
        @Nullable String refusal,
        boolean outvoted,
        @Nullable Voters emptyAmong) {
    boolean emptyVoter() {
        return emptyAmong != null;
    }
}
