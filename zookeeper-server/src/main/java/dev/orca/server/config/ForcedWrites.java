package dev.orca.server.config;

import dev.orca.cad.Mode;
import java.io.File;
import java.io.IOException;
import java.util.zip.CheckedOutputStream;
import org.apache.zookeeper.server.persistence.SnapStream;

/**
 * Gives the promise of its mode to a server that an application builds from ZooKeeper's parts. It runs on ZooKeeper's own storage, and answers in one order from
 * one tree, so it keeps every mode's promise as soon as it forces what it writes. ZooKeeper's log and snapshot classes
 * are patched to ask here.
 */
public final class ForcedWrites {
    private ForcedWrites() {}

    /** Stands in for the look-up of {@code zookeeper.forceSync}. */
    public static String forceSync(String property, String fallback) {
        return promised() ? "yes" : System.getProperty(property, fallback);
    }

    /** ZooKeeper does not force its first snapshot, and cannot start from its log once a power cut has taken that. */
    public static CheckedOutputStream snapshotStream(File file, boolean forced) throws IOException {
        return SnapStream.getOutputStream(file, forced || promised());
    }

    private static boolean promised() {
        return !OrcaConfig.fromSystemProperties().mode().equals(Mode.STOCK);
    }
}
