package dev.orca.ensemble;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What a server starts with next time. The {@link Server}'s lock guards it. */
final class ServerConfig {
    private static final String DYNAMIC_FILE_KEY = "dynamicConfigFile=";

    Flavor flavor;
    UnaryOperator<String> edit = UnaryOperator.identity();
    final Map<String, String> settings;
    final List<String> jvmOptions;
    private final List<String> membership;

    ServerConfig(Flavor flavor, Map<String, String> settings, List<String> jvmOptions, List<String> membership) {
        this.flavor = flavor;
        this.settings = new LinkedHashMap<>(settings);
        this.jvmOptions = new ArrayList<>(jvmOptions);
        this.membership = membership;
    }

    void write(Path file, ServerFiles files) throws IOException {
        Map<String, String> all = new LinkedHashMap<>();
        all.put("tickTime", "2000");
        all.put("initLimit", "10");
        all.put("syncLimit", "5");
        all.put("dataDir", escape(files.dataDir()));
        if (!files.dataLogDir().equals(files.dataDir())) {
            all.put("dataLogDir", escape(files.dataLogDir()));
        }
        all.put("standaloneEnabled", "false");
        all.put("maxClientCnxns", "0");
        all.put("admin.enableServer", "false");
        all.put("admin.serverAddress", Ports.HOST);
        all.put("4lw.commands.whitelist", "*");
        all.put("orca.runDir", escape(files.runDir()));
        all.putAll(flavor.config());
        all.putAll(settings);
        all.keySet().removeIf(key -> key.startsWith("orca.") && !flavor.isOrca());

        StringBuilder text = new StringBuilder();
        all.forEach((key, value) -> text.append(key).append('=').append(value).append('\n'));
        currentMembership(file).forEach(line -> text.append(line).append('\n'));
        Files.writeString(file, edit.apply(text.toString()));
    }

    /** With reconfig on, ZooKeeper moves the members to a file of its own, and names that in zoo.cfg. */
    private List<String> currentMembership(Path file) throws IOException {
        if (!Files.exists(file)) {
            return membership;
        }
        List<String> dynamic = Files.readAllLines(file, StandardCharsets.ISO_8859_1).stream()
                .filter(line -> line.startsWith(DYNAMIC_FILE_KEY))
                .toList();
        return dynamic.isEmpty() ? membership : dynamic;
    }

    /** ZooKeeper reads zoo.cfg as Latin-1 properties. */
    private static String escape(Path path) {
        StringBuilder escaped = new StringBuilder();
        path.toString().chars().forEach(c -> {
            boolean plain = c >= ' ' && c <= '~' && c != '\\';
            escaped.append(plain ? Character.toString(c) : String.format("\\u%04x", c));
        });
        return escaped.toString();
    }
}
