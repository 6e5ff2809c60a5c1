package dev.orca.compat;

import dev.orca.ensemble.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A name service for each server. The machine's own name is in none, so a connection to 0.0.0.0 reaches nobody. */
final class Hosts {
    private Hosts() {}

    /** Lets a name resolve for this server, also while it runs. */
    static void add(Server server, String name, String address) {
        try {
            Files.writeString(
                    fileOf(server), address + " " + name + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void useIn(Server server) {
        add(server, "localhost", "127.0.0.1");
        server.addJvmOptions("-Djdk.net.hosts.file=" + fileOf(server));
    }

    /** Gives the quorum and election ports of server N the name {@code zkN}. */
    static String named(String serverLines) {
        return serverLines.replaceAll("(?m)^server\\.(\\d)=127\\.0\\.0\\.1", "server.$1=zk$1");
    }

    private static Path fileOf(Server server) {
        return server.configFile().resolveSibling("hosts");
    }
}
