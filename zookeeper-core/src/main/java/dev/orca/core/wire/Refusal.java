package dev.orca.core.wire;

/**
 * A leader's answer to a learner that would lose its history by following.
 *
 * @param reason in the learner's words
 * @param hasQuorum the leader has established its epoch, and is not deposed
 */
public record Refusal(String reason, boolean hasQuorum) {}
