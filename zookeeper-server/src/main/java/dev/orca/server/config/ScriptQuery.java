package dev.orca.server.config;

import dev.orca.server.address.OwnName;
import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.zookeeper.client.FourLetterWordMain;
import org.apache.zookeeper.common.X509Exception;

/** Answers the shell scripts' questions about a zoo.cfg, so that they need no parser of their own. */
final class ScriptQuery {
    private static final int FINE = 0;
    private static final int FAILURE = 1;
    private static final int MISTAKE = 2;

    private ScriptQuery() {}

    public static void main(String[] args) {
        Path file = Path.of(args[1]);
        try {
            System.exit(
                    switch (args[0]) {
                        case "folders" -> printFolders(file);
                        case "valid" -> validate(file);
                        case "can-start" -> checkStart(file);
                        case "role" -> printRole(ZooCfg.inspect(file));
                        default -> throw new IllegalArgumentException("unknown question " + args[0]);
                    });
        } catch (ConfigMistake mistake) {
            System.err.println(mistake.getMessage());
            System.exit(MISTAKE);
        }
    }

    /** Checks nothing else, so that a server can be stopped after a bad edit. */
    private static int printFolders(Path file) {
        Map<String, String> values = values(file);
        String dataDir = dataDir(file, values);
        System.out.println(dataDir);
        System.out.println(values.getOrDefault("dataLogDir", dataDir));
        return FINE;
    }

    private static Map<String, String> values(Path file) {
        Map<String, String> values = new HashMap<>();
        ConfigText.read(file).settings().forEach(setting -> values.put(setting.key(), setting.value()));
        return values;
    }

    private static String dataDir(Path file, Map<String, String> values) {
        String dataDir = values.get("dataDir");
        return dataDir != null ? dataDir : ZooCfg.inspect(file).getDataDir().getPath();
    }

    private static int validate(Path file) {
        ZooCfg.inspect(file);
        return FINE;
    }

    private static int checkStart(Path file) {
        ZooCfg config = ZooCfg.inspect(file, ScriptQuery::leaveLateNameToServer);
        File dataDir = config.getDataDir();
        if (config.isDistributed() && !dataDir.exists()) {
            throw new ConfigMistake(file + ": dataDir: " + dataDir + " does not exist; create it, with a file myid");
        }
        Optional<String> obstacle = StartChecks.obstacle(config);
        obstacle.ifPresent(line -> System.err.println(file + ": " + line));
        return obstacle.isPresent() ? FAILURE : FINE;
    }

    /** The server waits for it, and then makes the same checks. */
    private static void leaveLateNameToServer(String key, String host) {
        if (!OwnName.resolves(host)) {
            System.err.println(
                    ConfigMistake.printable(key + ": \"" + host + "\" does not resolve yet; the server will wait"));
            System.exit(FINE);
        }
    }

    /** Monitoring scripts look for the "Mode:" line that ZooKeeper's script prints. */
    private static int printRole(ZooCfg config) {
        boolean secure = config.getClientPortAddress() == null;
        InetSocketAddress address = secure ? config.getSecureClientPortAddress() : config.getClientPortAddress();
        if (address == null) {
            throw new ConfigMistake(
                    config.getConfigFilename() + ": no client port is set, so the server cannot be asked");
        }
        boolean everywhere = !address.isUnresolved() && address.getAddress().isAnyLocalAddress();
        String host = everywhere ? "localhost" : address.getHostString();
        String server = host + ":" + address.getPort();
        try {
            Optional<String> role = FourLetterWordMain.send4LetterWord(host, address.getPort(), "srvr", secure)
                    .lines()
                    .filter(line -> line.startsWith("Mode: "))
                    .findFirst();
            System.out.println(role.orElse("Error contacting service. " + server + " is up but not serving."));
            return role.isPresent() ? FINE : FAILURE;
        } catch (ConnectException e) {
            System.out.println(
                    "Error contacting service. It is probably not running. " + server + ": " + e.getMessage());
            return FAILURE;
        } catch (IOException | X509Exception e) {
            String hint = secure ? "; TLS takes its zookeeper.ssl.* settings from CLIENT_JVMFLAGS" : "";
            System.out.println("Error contacting service. " + server + ": " + e.getMessage() + hint);
            return FAILURE;
        }
    }
}
