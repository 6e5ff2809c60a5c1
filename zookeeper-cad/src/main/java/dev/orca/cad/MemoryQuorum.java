package dev.orca.cad;

import java.util.function.LongUnaryOperator;

/** Lets enough copies in memory count as durable. The {@link Coordinator} asks only under {@link WriteRule#SAUCR}. */
public interface MemoryQuorum {
    /** Tells how many voters, the leader included, answer promptly. Returns whether to run in fast mode. */
    boolean observe(Quorum quorum, int promptVoters, long now);

    /** The highest zxid that cannot be lost silently, given what each voter vouches for. */
    long safeThrough(Quorum quorum, LongUnaryOperator vouchedBy);
}
