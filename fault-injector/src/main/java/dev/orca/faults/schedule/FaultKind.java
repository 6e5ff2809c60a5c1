package dev.orca.faults.schedule;

/** What can go wrong. The first three say how servers leave; the others strike live servers for one step. */
public enum FaultKind {
    /** Loses all that was not forced to disk. */
    POWER_CUT,
    /** SIGKILL: the kernel keeps what the process wrote. */
    KILL,
    /** SIGTERM. */
    STOP,
    PAUSE,
    /** The victims reach each other, and nobody else. */
    HALVES,
    /** Each victim reaches nobody. */
    ISOLATE,
    /** The others fall into two halves that both reach the victim. */
    BRIDGE,
    /** The victims hear the others, but are not heard. */
    ONE_WAY,
    /** All that is sent to the victims arrives late by the amount, in milliseconds. */
    DELAY(100, 1, 60_000),
    /** Each fsync takes longer by the amount, in milliseconds. */
    SLOW_DISK(200, 1, 60_000),
    FAILING_DISK,
    FULL_DISK,
    /** The victims' clocks run at the amount, in percent of the true rate. */
    CLOCK(110, 1, 10_000),
    /** The victims are removed from the voters, and added again. */
    RECONFIG,
    /** Each live server is stopped and started in turn. */
    ROLLING_RESTART,
    /** The victims are killed, their files are spoiled, and they are started again. */
    DAMAGE,
    /** A pause during which the victims' monotonic clocks stand still. */
    SUSPEND,
    /** Each write and fsync blocks. */
    FROZEN_DISK,
    /** A client of each victim reads its replies slowly, for longer than its session's timeout. */
    SLOW_READER,
    /** A client of each victim stops reading, with replies on their way. */
    HUNG_READER;

    final int defaultAmount;
    final int minAmount;
    final int maxAmount;

    FaultKind() {
        this(0, 0, 0);
    }

    FaultKind(int defaultAmount, int minAmount, int maxAmount) {
        this.defaultAmount = defaultAmount;
        this.minAmount = minAmount;
        this.maxAmount = maxAmount;
    }

    public boolean isCrash() {
        return this == POWER_CUT || this == KILL || this == STOP;
    }

    /** Something that is carried out on a working ensemble, and that so has a step to itself. */
    boolean isProcedure() {
        return this == RECONFIG || this == ROLLING_RESTART || isReader();
    }

    /** It lasts as long as the session's timeout makes it, so its step needs no hold. */
    public boolean isReader() {
        return this == SLOW_READER || this == HUNG_READER;
    }

    boolean hasAmount() {
        return maxAmount > 0;
    }
}
