package org.apache.zookeeper.server;

import dev.orca.server.exit.OwnProcess;
import dev.orca.server.exit.ThreadDeaths;
import java.lang.Thread.UncaughtExceptionHandler;
import org.jspecify.annotations.NullMarked;

/** Stands in for calls in the standalone server's main method and in ZooKeeper's threads. Internal to Orca. */
@NullMarked
final class OrcaLifecycle {
    private OrcaLifecycle() {}

    static void run(ZooKeeperServerMain main, String[] arguments) throws Exception {
        OwnProcess.run(() -> main.initializeAndRun(arguments));
    }

    static void watch(ZooKeeperThread thread, UncaughtExceptionHandler own) {
        ThreadDeaths.watch(thread, own);
    }
}
