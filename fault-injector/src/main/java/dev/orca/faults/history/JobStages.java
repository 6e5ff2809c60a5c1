package dev.orca.faults.history;

import java.util.stream.LongStream;

/**
 * The life of a job, which is a child that queries look for. Its stage only rises and its name is used once, so a checker
 * can bound its stage at any moment, and no later write mends a wrong entry of an index.
 */
public final class JobStages {
    /** The stage of a deleted job. Those from 0 up to here are written in its value. */
    public static final int DELETED = 3;

    /** So many jobs are on every server before the clients start, and never change. */
    public static final int STEADY_JOBS = 9;

    private JobStages() {}

    public static LongStream steadyJobs() {
        return LongStream.rangeClosed(1, STEADY_JOBS);
    }

    public static int ofSteady(long job) {
        return (int) (job % DELETED);
    }
}
