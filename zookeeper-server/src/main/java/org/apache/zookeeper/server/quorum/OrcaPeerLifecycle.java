package org.apache.zookeeper.server.quorum;

import dev.orca.server.exit.OwnProcess;
import org.jspecify.annotations.NullMarked;

/** Stands in for the call in the main method that runs the server. Internal to Orca. */
@NullMarked
final class OrcaPeerLifecycle {
    private OrcaPeerLifecycle() {}

    static void run(QuorumPeerMain main, String[] arguments) throws Exception {
        OwnProcess.run(() -> main.initializeAndRun(arguments));
    }
}
