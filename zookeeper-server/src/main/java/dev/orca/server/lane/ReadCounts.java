package dev.orca.server.lane;

import java.util.concurrent.atomic.LongAdder;

/** How many reads a server has answered, and how many of them had to wait. */
public record ReadCounts(LongAdder all, LongAdder held) {
    public ReadCounts() {
        this(new LongAdder(), new LongAdder());
    }
}
