package dev.orca.core.lane;

/**
 * A write whose client waits on a lane.
 *
 * @param behindReads earlier reads of that client may still wait, and must not see it
 */
public record Submission(int lane, Call.Change write, boolean behindReads) {}
