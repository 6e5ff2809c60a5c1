package dev.orca.server.link;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Shows that a parser never trusts a length before the bytes behind it have arrived. */
final class Allocation {
    /** Room for loading classes, and far below what a garbled length asks for. */
    static final long LIMIT_BYTES = 1 << 20;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Allocation() {}

    /** The bytes that this thread has ever allocated. */
    static long soFar() {
        return THREADS.getCurrentThreadAllocatedBytes();
    }
}
