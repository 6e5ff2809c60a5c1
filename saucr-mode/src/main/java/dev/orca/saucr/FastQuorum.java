package dev.orca.saucr;

import dev.orca.cad.MemoryQuorum;
import dev.orca.cad.Quorum;
import java.time.Duration;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;

/** The commit rule's fast half, and the leader's switch between fast and slow mode. */
public final class FastQuorum implements MemoryQuorum {
    private static final int PROMPT_ROUNDS = 3;

    private final IntFunction<Sizes> sizes;
    private final long settleNanos;
    /** Since when a fast quorum has been prompt without a break; zero in a break. */
    private long promptSince;

    public FastQuorum(Duration heartbeat) {
        this(heartbeat, Sizes::of);
    }

    /** With other sizes, to show that they lose writes. */
    public FastQuorum(Duration heartbeat, IntFunction<Sizes> sizes) {
        this.sizes = sizes;
        this.settleNanos = heartbeat.toNanos() * PROMPT_ROUNDS;
    }

    @Override
    public boolean observe(Quorum quorum, int promptVoters, long now) {
        if (!quorum.isPlainMajority() || promptVoters < size(quorum)) {
            promptSince = 0;
            return false;
        }
        if (promptSince == 0) {
            promptSince = now;
        }
        return now - promptSince >= settleNanos;
    }

    @Override
    public long safeThrough(Quorum quorum, LongUnaryOperator vouchedBy) {
        return quorum.isPlainMajority() ? quorum.highestOn(size(quorum), vouchedBy) : 0;
    }

    private int size(Quorum quorum) {
        return sizes.apply(quorum.voters().size()).fastQuorum();
    }
}
