package dev.orca.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orca.cad.Mode;
import dev.orca.server.address.OwnName;
import dev.orca.server.address.Wildcards;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.zookeeper.audit.ZKAuditProvider;
import org.apache.zookeeper.common.AtomicFileWritingIdiom;
import org.apache.zookeeper.common.AtomicFileWritingIdiom.OutputStreamStatement;
import org.apache.zookeeper.server.ExitCode;
import org.apache.zookeeper.server.ServerConfig;
import org.apache.zookeeper.server.quorum.MembershipConfig;
import org.apache.zookeeper.server.quorum.flexible.QuorumHierarchical;
import org.apache.zookeeper.server.quorum.flexible.QuorumMaj;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * ZooKeeper's configuration, read from files as people really save them. Values are tidied and checked here, where
 * their lines are known, and ZooKeeper's parser then gives them their meaning. One thread reads one file with it.
 */
public class ZooCfg extends MembershipConfig {
    /** Set for {@code sslQuorumReloadCertFiles=true}, which ZooKeeper passes on to its peer alone. */
    public static final String RELOADS_QUORUM_CERTIFICATES = "zookeeper.sslQuorumReloadCertFiles";

    private static final Logger LOG = LoggerFactory.getLogger(ZooCfg.class);
    private static final long NO_ID = -1;
    private static final String LISTEN_ON_ALL = "quorumListenOnAllIPs=true";
    private static final Set<String> MAIN_CLASSES = Set.of(
            "org.apache.zookeeper.server.quorum.QuorumPeerMain", "org.apache.zookeeper.server.ZooKeeperServerMain");

    private final Map<String, Setting> settings = new LinkedHashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private OrcaConfig orca = OrcaConfig.defaults(Mode.STOCK);
    private boolean inspecting;
    private BiConsumer<String, String> onClientName = (key, host) -> {};

    public ZooCfg() {}

    /**
     * Reads a configuration and writes no file. As in ZooKeeper, its keys become system properties.
     *
     * @throws ConfigMistake if a server would refuse it
     */
    public static ZooCfg inspect(Path file) {
        return inspect(file, (key, host) -> {});
    }

    /** @param onClientName gets the key and the host of each client address, before that is looked up */
    static ZooCfg inspect(Path file, BiConsumer<String, String> onClientName) {
        ZooCfg config = new ZooCfg();
        config.inspecting = true;
        config.onClientName = onClientName;
        config.load(file.toString());
        return config;
    }

    /**
     * Checks lines that are yet to be written to a file, each by itself.
     *
     * @throws ConfigMistake that starts with {@code origin}
     */
    public static void checkSettings(String origin, Map<String, String> lines) {
        List<Setting> given = lines.entrySet().stream()
                .map(line -> ZooKeeperKeys.tidy(new Setting(origin, line.getKey(), line.getValue())))
                .filter(OrcaKeys::claims)
                .toList();
        new OrcaKeys(given).toConfig();
    }

    public OrcaConfig orca() {
        return orca;
    }

    /** One line for each thing that is allowed but probably not meant. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Under ZooKeeper's own {@code main}, a mistake ends the process. A program that embeds it gets the exception. */
    @Override
    public void parse(String path) throws ConfigException {
        LOG.debug("Reading the configuration from {}", path);
        if (runsUnderMain()) {
            onClientName = OwnName::await;
        }
        try {
            load(path);
        } catch (ConfigMistake mistake) {
            String line = String.valueOf(mistake.getMessage());
            if (runsUnderMain()) {
                exit(line, ExitCode.INVALID_INVOCATION);
            }
            throw new ConfigException(line, mistake);
        }
        if (runsUnderMain()) {
            StartChecks.obstacle(this).ifPresent(line -> exit(path + ": " + line, ExitCode.UNEXPECTED_ERROR));
        }
        warnings.forEach(LOG::warn);
    }

    private static boolean runsUnderMain() {
        return calledFrom("main", MAIN_CLASSES);
    }

    private static boolean calledFrom(String method, Set<String> classes) {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(
                        frame -> frame.getMethodName().equals(method) && classes.contains(frame.getClassName())));
    }

    /** Not through ZooKeeper's exit procedure, whose log lines would bury this one. */
    private static void exit(String line, ExitCode code) {
        System.err.println(line);
        if (Boolean.getBoolean("zookeeper.audit.enable")) {
            ZKAuditProvider.addServerStartFailureAuditLog();
        }
        System.exit(code.getValue());
    }

    private void load(String path) {
        ConfigText text = ConfigText.read(Path.of(path));
        configFileStr = path;
        initialConfig = new String(text.bytes(), UTF_8);
        Properties properties = tidy(text);
        OrcaKeys keys = readOrcaKeys();
        properties.putAll(keys.storageKeys());
        // A file that names no mode is ZooKeeper's, and starts whenever ZooKeeper would.
        Optional<PromiseChecks> promise =
                keys.namesMode() ? Optional.of(new PromiseChecks(settings, orca.mode())) : Optional.empty();
        promise.ifPresent(PromiseChecks::checkMemberLines);
        if (inspecting) {
            // With it, ZooKeeper's parser would leave a backup copy of the file.
            properties.remove("reconfigEnabled");
        }
        ClientNames.inOwnKeys(properties, onClientName);
        try {
            parseProperties(properties);
            if (dynamicConfigFileStr != null) {
                readDynamicFiles();
            }
        } catch (ConfigMistake mistake) {
            throw mistake;
        } catch (IOException | ConfigException | IllegalArgumentException e) {
            throw explain(e);
        }
        checkOwnLine();
        promise.ifPresent(checks -> checks.checkRole(this, calledFrom("parse", Set.of(ServerConfig.class.getName()))));
        if (sslQuorumReloadCertFiles) {
            System.setProperty(RELOADS_QUORUM_CERTIFICATES, "true");
        }
        if (!inspecting && isDistributed() && isReconfigEnabled()) {
            prepareForReconfig(text);
        }
    }

    private Properties tidy(ConfigText text) {
        Map<String, Setting> latest = new LinkedHashMap<>();
        for (Setting given : text.settings()) {
            String visibleKey = Setting.trim(ConfigText.asUtf8(given.key()));
            Setting visible = new Setting(given.origin(), visibleKey, given.value());
            Setting setting = OrcaKeys.claims(visible) ? visible : given;
            if (NearMiss.swallowsMode(given)) {
                throw given.mistake(
                        "its value holds a setting of Orca's mode; give that a line of its own, as orca.mode=MODE");
            }
            Setting earlier = latest.put(setting.key(), setting);
            if (earlier != null && !earlier.value().equals(setting.value())) {
                warnings.add(setting.remark("replaces the value at " + earlier.origin()));
            }
        }
        Properties properties = new Properties();
        for (Setting given : latest.values()) {
            Setting setting = ZooKeeperKeys.tidy(given);
            if (!OrcaKeys.claims(setting)) {
                ZooKeeperKeys.doubt(setting).ifPresent(warnings::add);
            }
            settings.put(setting.key(), setting);
            properties.setProperty(setting.key(), setting.value());
        }
        return properties;
    }

    private OrcaKeys readOrcaKeys() {
        List<Setting> given = new ArrayList<>(OrcaKeys.systemProperties());
        settings.values().stream().filter(OrcaKeys::claims).forEach(given::add);
        OrcaKeys keys = new OrcaKeys(given);
        orca = keys.toConfig();
        keys.setting(OrcaKeys.MODE)
                .filter(preset ->
                        !preset.bareValue().equalsIgnoreCase(orca.mode().name()))
                .ifPresent(preset -> warnings.add(preset.remark("%s or %s overrides it, so the mode is %s"
                        .formatted(OrcaKeys.WRITES, OrcaKeys.READS, orca.mode().name()))));
        return keys;
    }

    private void readDynamicFiles() throws IOException, ConfigException {
        Properties members = tidy(ConfigText.read(Path.of(dynamicConfigFileStr)));
        if (members.containsKey("version")) {
            throw new ConfigException("the version of a dynamic file belongs in its name, not inside");
        }
        String version = getVersionFromFilename(dynamicConfigFileStr);
        if (version != null) {
            members.setProperty("version", version);
        }
        setUpDynamicMembers(members);

        // Only the server writes this one, while a reconfig is under way.
        Path proposedFile = Path.of(configFileStr + nextDynamicConfigFileSuffix);
        if (Files.isRegularFile(proposedFile) && Files.isReadable(proposedFile)) {
            Properties proposed = new Properties();
            ConfigText.read(proposedFile).settings().forEach(s -> proposed.setProperty(s.key(), s.value()));
            boolean grouped = proposed.stringPropertyNames().stream().anyMatch(key -> key.matches("(group|weight).*"));
            lastSeenQuorumVerifier = grouped ? new QuorumHierarchical(proposed) : new QuorumMaj(proposed);
        }
    }

    @Override
    protected long readServerId(Properties members) {
        Path file = dataDir.toPath().resolve("myid");
        if (Files.isRegularFile(file)) {
            long id = MyId.read(file);
            MDC.put("myid", Long.toString(id));
            ClientNames.inServerLine(members, id, onClientName);
            return id;
        }
        String ownLine = ".*[:;]" + (clientPortAddress == null ? "" : clientPortAddress.getPort());
        List<String> servers = members.stringPropertyNames().stream()
                .filter(key -> key.matches("server\\.\\d{1,18}"))
                .sorted(Comparator.comparing(key -> !members.getProperty(key).matches(ownLine)))
                .toList();
        if (inspecting && !dataDir.exists() && !servers.isEmpty()) {
            // A file is often checked away from its server. The likeliest id lets the other checks run.
            warnings.add(ConfigMistake.printable(dataDir + " does not exist here, so myid was not checked"));
            return Long.parseLong(servers.get(0).substring("server.".length()));
        }
        return NO_ID;
    }

    private void checkOwnLine() {
        if (orca.witness() && !isDistributed()) {
            throw new ConfigMistake(configFileStr + ": orca.witness: a standalone server cannot be a witness");
        }
        if (isDistributed() && !getServers().containsKey(serverId)) {
            throw new ConfigMistake("%s:1: myid: %s has no line server.%d"
                    .formatted(
                            dataDir.toPath().resolve("myid"),
                            dynamicConfigFileStr == null ? configFileStr : dynamicConfigFileStr,
                            serverId));
        }
    }

    /** Ties a refusal by ZooKeeper's parser to the line that it is about. */
    private ConfigMistake explain(Exception refusal) {
        Collection<Setting> all = settings.values();
        all.forEach(ZooKeeperKeys::checkMember);
        String reason = String.valueOf(refusal.getMessage());
        if (reason.equals("myid file is missing")) {
            return settings.getOrDefault("dataDir", new Setting(configFileStr, "dataDir", ""))
                    .mistake("expected a file \"" + dataDir.toPath().resolve("myid")
                            + "\" that holds this server's id, the N of its server.N line");
        }
        String missing = reason.replaceFirst(" is not set$", "");
        if (!missing.contains(" ") && !missing.equals(reason)) {
            Setting zero = settings.get(missing);
            return zero != null ? zero.expected("a number above zero") : notSet(missing);
        }
        Setting provider = settings.get("metricsProvider.className");
        if (provider != null && refusal.getCause() instanceof ClassNotFoundException) {
            return provider.expected("a class that is on the class path");
        }
        return all.stream()
                .filter(setting -> setting.key().length() > 3 && mentions(reason, setting))
                .min(Comparator.comparingInt((Setting setting) -> reason.indexOf(setting.key()))
                        .thenComparingInt(setting -> -setting.key().length()))
                .map(setting -> setting.mistake(reason))
                .orElse(new ConfigMistake(configFileStr + ": " + reason));
    }

    private static boolean mentions(String reason, Setting setting) {
        return reason.contains(setting.key())
                || (setting.key().endsWith("Address") && reason.startsWith(setting.value() + ":"));
    }

    private ConfigMistake notSet(String key) {
        return Spelling.nearest(key, settings.keySet(), 2)
                .map(settings::get)
                .map(misspelt -> misspelt.mistake(key + " is not set; is this key meant to be it?"))
                .orElse(new ConfigMistake(configFileStr + ": " + key + ": required, but not set"));
    }

    /**
     * A reconfig rewrites the file through ZooKeeper's parser, which would garble a byte-order mark or UTF-16. It also
     * replaces a wildcard in this server's own line with a name that may lead elsewhere on this machine.
     */
    private void prepareForReconfig(ConfigText text) {
        if (!quorumListenOnAllIPs && Wildcards.hasWildcard(quorumVerifier, serverId)) {
            LOG.info("Adding {} to {}, in place of the wildcard in server.{}", LISTEN_ON_ALL, text.file(), serverId);
            quorumListenOnAllIPs = true;
            save(new ConfigText(text.file(), text.text() + "\n\n" + LISTEN_ON_ALL + "\n", true));
        } else if (!text.plain()) {
            save(text);
        }
    }

    private void save(ConfigText text) {
        try {
            AtomicFileWritingIdiom unused = new AtomicFileWritingIdiom(
                    text.file().toFile(), (OutputStreamStatement) out -> out.write(text.bytes()));
        } catch (IOException e) {
            warnings.add(text.file() + ": cannot be rewritten, which a reconfig needs: " + e.getMessage());
        }
    }
}
