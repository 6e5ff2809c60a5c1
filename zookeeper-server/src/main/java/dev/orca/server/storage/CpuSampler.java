package dev.orca.server.storage;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Times some of the runs of a task that is too brief to time always. Its caller's lock guards it. */
final class CpuSampler {
    private static final int ONE_IN = 64;

    private long runs;
    private long sampledNanos;

    void run(Storage.FolderTask task) throws IOException {
        if (++runs % ONE_IN != 0) {
            task.run();
            return;
        }
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        boolean supported = threads.isCurrentThreadCpuTimeSupported();
        long before = supported ? threads.getCurrentThreadCpuTime() : 0;
        task.run();
        sampledNanos += supported ? threads.getCurrentThreadCpuTime() - before : 0;
    }

    long runs() {
        return runs;
    }

    /** Zero until a run has been timed. */
    long meanNanos() {
        return sampledNanos / Math.max(1, runs / ONE_IN);
    }
}
