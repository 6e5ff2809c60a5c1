package dev.orca.bench;

/** What {@code --measure} can ask for, in the order in which it happens on one system. */
enum Measure {
    HEAP,
    THROUGHPUT,
    IDLE,
    SOAK,
    TIMELINE,
    FAILOVER
}
