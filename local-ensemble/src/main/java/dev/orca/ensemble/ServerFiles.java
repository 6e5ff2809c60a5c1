package dev.orca.ensemble;

import dev.orca.agent.DurableImage;
import java.nio.file.Path;

/** The layout of one server's folder. */
record ServerFiles(Path folder, boolean separateLogDir) {
    /** All that a power cut can damage. */
    Path disk() {
        return DurableImage.disk(folder);
    }

    Path dataDir() {
        return disk().resolve("data");
    }

    Path dataLogDir() {
        return separateLogDir ? disk().resolve("txnlog") : dataDir();
    }

    Path runDir() {
        return folder.resolve("run");
    }

    Path configFile() {
        return folder.resolve("zoo.cfg");
    }

    Path logFile() {
        return folder.resolve("server.log");
    }
}
