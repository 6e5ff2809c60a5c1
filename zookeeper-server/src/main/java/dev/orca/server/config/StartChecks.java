package dev.orca.server.config;

import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.WitnessFolder;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Optional;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.jspecify.annotations.Nullable;

/** Finds what on this machine would end a start in a stack trace, though the configuration is right. */
final class StartChecks {
    private StartChecks() {}

    static Optional<String> obstacle(ZooCfg config) {
        return unwritable("dataDir", config.getDataDir())
                .or(() -> unwritable("dataLogDir", config.getDataLogDir()))
                .or(() -> ofOtherKind(config, config.orca().witness()))
                .or(() -> taken("clientPort", config.getClientPortAddress()))
                .or(() -> taken("secureClientPort", config.getSecureClientPortAddress()));
    }

    private static Optional<String> ofOtherKind(QuorumPeerConfig config, boolean witness) {
        try {
            return WitnessFolder.obstacle(new DataFolder(
                    config.getDataDir().toPath(), config.getDataLogDir().toPath(), witness));
        } catch (IOException e) {
            return Optional.of("dataDir: " + e);
        }
    }

    private static Optional<String> unwritable(String key, File folder) {
        File existing = new File(folder, "version-2").getAbsoluteFile();
        if (!existing.exists() && !Boolean.parseBoolean(System.getProperty("zookeeper.datadir.autocreate", "true"))) {
            return Optional.of(key + ": " + existing + " does not exist, and creating it is switched off");
        }
        while (!existing.exists() && existing.getParentFile() != null) {
            existing = existing.getParentFile();
        }
        if (!existing.isDirectory()) {
            return Optional.of(key + ": " + existing + " is not a folder");
        }
        return existing.canWrite()
                ? Optional.empty()
                : Optional.of(key + ": user " + System.getProperty("user.name") + " cannot write to " + existing);
    }

    private static Optional<String> taken(String key, @Nullable InetSocketAddress address) {
        if (address == null) {
            return Optional.empty();
        }
        // Bound but never listening, so no client can mistake the probe for the server.
        try (Socket probe = new Socket()) {
            probe.setReuseAddress(true);
            probe.bind(address);
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of("%s: cannot listen on %s:%d: %s"
                    .formatted(key, address.getHostString(), address.getPort(), e.getMessage()));
        }
    }
}
