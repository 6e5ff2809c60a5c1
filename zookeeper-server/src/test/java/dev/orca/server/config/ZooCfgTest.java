package dev.orca.server.config;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.cad.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig.ConfigException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ZooCfgTest {
    private static final String MEMBERS = """
            server.1=127.0.0.1:2881:3881
            server.2=127.0.0.1:2882:3882
            server.3=127.0.0.1:2883:3883:observer;2183
            """;

    @TempDir
    Path dir;

    private Path file;
    private String basics;
    private Properties systemProperties;

    @BeforeEach
    void writeMyId() throws IOException {
        systemProperties = (Properties) System.getProperties().clone();
        file = dir.resolve("zoo.cfg");
        basics = "initLimit=10\nsyncLimit=5\ntickTime=2000\nclientPort=2182\ndataDir=" + dir + "\n";
        Files.writeString(dir.resolve("myid"), "2\n");
    }

    @AfterEach
    void restoreWhatParsingSets() {
        System.setProperties((Properties) systemProperties.clone());
        QuorumPeerConfig.setReconfigEnabled(false);
        QuorumPeerConfig.setStandaloneEnabled(true);
    }

    static Stream<Named<Function<String, byte[]>>> waysToSave() {
        return Stream.of(
                Named.of("byte-order mark", text -> ("\ufeff" + text).getBytes(UTF_8)),
                Named.of("UTF-16 from PowerShell", text -> ("\ufeff" + text.replace("\n", "\r\n")).getBytes(UTF_16LE)),
                Named.of("UTF-16 from Java", text -> ("\ufeff" + text).getBytes(UTF_16BE)),
                Named.of("blanks", text -> ("\n  " + text.replace("=", " = ").replace("\n", " \t\n ")).getBytes(UTF_8)),
                Named.of("comments", text -> afterNumbers(text, "$1 # why\n")),
                Named.of("no-break spaces", text -> afterNumbers(text, "$1\u00a0\n")));
    }

    private static byte[] afterNumbers(String text, String replacement) {
        return text.replaceAll("(?m)^((?!dataDir).*)\n", replacement).getBytes(UTF_8);
    }

    @ParameterizedTest
    @MethodSource("waysToSave")
    void aFileThatZooKeeperRefusesMeansWhatTheCleanOneDoes(Function<String, byte[]> save) throws Exception {
        String clean = basics + MEMBERS + "orca.mode=cad\n";
        Files.writeString(file, clean);
        List<Object> expected = meaning(parsed(new QuorumPeerConfig()));

        Files.write(file, save.apply(clean));
        Files.write(dir.resolve("myid"), save.apply("2\n"));

        assertThatThrownBy(() -> parsed(new QuorumPeerConfig())).isInstanceOf(ConfigException.class);
        restoreWhatParsingSets();
        assertThat(meaning(parsed(new ZooCfg()))).isEqualTo(expected);
        assertThat(OrcaConfig.fromSystemProperties().mode()).isEqualTo(Mode.CAD);
    }

    @Test
    void utf16WithoutAMarkIsRefusedWithTheRemedy() throws IOException {
        Files.writeString(file, basics + MEMBERS, UTF_16LE);

        assertThatThrownBy(() -> parsed(new ZooCfg()))
                .hasMessageStartingWith(file + ":1: ")
                .hasMessageEndingWith("save the file as UTF-8, or as UTF-16 with a byte-order mark");
    }

    @Test
    void oddButAcceptedLinesKeepZooKeepersMeaning() throws Exception {
        Files.writeString(file, basics + MEMBERS + """
                # a comment does not continue \\
                maxClientCnxns : 7
                tickTime=oops
                tickTime 1\\
                   500
                dataLogDir=/var/log #1
                ssl.keyStore.password="caf\u00e9 #1"
                syncenabled=false
                ssl.trustStore.location='/etc/trust'
                """);
        List<Object> expected = meaning(parsed(new QuorumPeerConfig()));
        String password = System.clearProperty("zookeeper.ssl.keyStore.password");

        ZooCfg config = parsed(new ZooCfg());

        assertThat(meaning(config)).isEqualTo(expected);
        assertThat(System.getProperty("zookeeper.ssl.keyStore.password")).isEqualTo(password);
        assertThat(String.join("\n", config.warnings()))
                .contains(":14: dataLogDir: the # and what follows", "did you mean syncEnabled?", "replaces the value")
                .contains("ssl.trustStore.location: the quotes are part of the value")
                .doesNotContain("caf");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            syncLimit=ten            | syncLimit: expected a whole number in plain digits, found "ten"
            syncLimit=0              | syncLimit: expected a number above zero
            maxSessionTimeout=6e+07  | maxSessionTimeout: expected a whole number in plain digits
            minSessionTimeout=999999 | minSessionTimeout: minSessionTimeout must not be larger
            clientPort=70000         | clientPort: expected a whole number from 0 to 65535
            reconfigEnabled=yes      | reconfigEnabled: expected true or false
            server.4=127.0.0.1:2884  | server.4: expected host:port:otherPort
            server.x=127.0.0.1:1:2   | server.x: expected a whole number after the dot
            dataLogDir=C:\\users     | dataLogDir: a backslash starts an escape
            orca.mdoe=cad            | orca.mdoe: unknown key; did you mean orca.mode?
            zookeeper.orca.mode=cad  | zookeeper.orca.mode: unknown key; did you mean orca.mode?
            orca.mode=fast           | orca.mode: expected one of stock, cad, cad-async, saucr, linearizable
            orca.leaseMs=199         | orca.leaseMs: the lease must last at least four heartbeats
            orca.removalMs=200       | orca.removalMs: the removal time must be longer than the lease
            orca.ioThreads=0         | orca.ioThreads: expected a whole number from 1 to
            orca.onDivergence=stop   | orca.onDivergence: expected one of resync, report
            orca.durablePaths=/a /b  | orca.durablePaths: expected znode paths with commas
            """)
    void aMistakeGetsOneLineWithFileLineAndKey(String line, String message) throws IOException {
        Files.writeString(file, basics + MEMBERS + line + "\n");

        assertThatThrownBy(() -> parsed(new ZooCfg()))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith(file + ":9: " + message)
                .hasMessageNotContaining("\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''  | expected this server's id
            two | found "two"
            9   | has no line server.9
            """)
    void aBadMyIdIsNamed(String content, String message) throws IOException {
        Files.writeString(file, basics + MEMBERS);
        Files.writeString(dir.resolve("myid"), content);

        assertThatThrownBy(() -> parsed(new ZooCfg()))
                .hasMessageStartingWith(dir.resolve("myid") + ":1: myid: ")
                .hasMessageContaining(message);
    }

    @Test
    void aFileWithAMarkSurvivesTheRewriteOfAReconfig() throws Exception {
        String saved = "\ufeff" + basics + MEMBERS + "reconfigEnabled=true # on\n";
        Files.writeString(file, saved, UTF_16LE);
        ZooCfg.inspect(file);
        assertThat(dir.resolve("zoo.cfg.bak")).doesNotExist();
        ZooCfg before = parsed(new ZooCfg());

        String dynamicFile = file + ".dynamic.100000000";
        QuorumPeerConfig.writeDynamicConfig(dynamicFile, before.getQuorumVerifier(), false);
        QuorumPeerConfig.writeDynamicConfig(file + ".dynamic.next", before.getQuorumVerifier(), true);
        QuorumPeerConfig.editStaticConfig(file.toString(), dynamicFile, false);

        ZooCfg after = parsed(new ZooCfg());
        assertThat(meaning(after)).isEqualTo(meaning(before));
        assertThat(after.getQuorumVerifier().getVersion()).isEqualTo(0x100000000L);
        assertThat(after.getLastSeenQuorumVerifier().getAllMembers()).hasSize(3);
        assertThat(dir.resolve("zoo.cfg.bak")).hasBinaryContent(saved.getBytes(UTF_16LE));
    }

    @Test
    void everyOrcaKeyReachesTheServer() throws Exception {
        Files.writeString(file, basics + MEMBERS + """
                orca.writes=Disk
                orca.reads="active-set"
                orca.heartbeatMs=100
                orca.leaseMs=800
                orca.removalMs=1000 # ms
                orca.flushIntervalMs=7
                orca.maxBacklogKb=64
                orca.durablePaths=/locks/, /caf\u00e9
                orca.runDir=/run/orca
                orca.ioThreads=3
                orca.scrubIntervalMs=9000 # often
                orca.onDivergence=Report
                """);
        parsed(new ZooCfg());

        OrcaConfig config = OrcaConfig.fromSystemProperties();
        assertThat(config.mode().name()).isEqualTo("disk+active-set");
        assertThat(config.leaseTimes().heartbeat()).isEqualTo(Duration.ofMillis(100));
        assertThat(config.leaseTimes().lease()).isEqualTo(Duration.ofMillis(800));
        assertThat(config.leaseTimes().removal()).isEqualTo(Duration.ofSeconds(1));
        assertThat(config.flushInterval()).isEqualTo(Duration.ofMillis(7));
        assertThat(config.maxBacklogBytes()).isEqualTo(65_536);
        assertThat(config.durablePaths()).containsExactly("/locks", "/caf\u00e9");
        assertThat(config.runDir()).isEqualTo(Path.of("/run/orca"));
        assertThat(config.ioThreads()).isEqualTo(3);
        assertThat(Long.getLong("zookeeper.orca.scrubIntervalMs")).isEqualTo(9000);
        assertThat(System.getProperty("zookeeper.orca.onDivergence")).isEqualTo("report");
    }

    @Test
    void aMisspeltSystemPropertyIsRefused() {
        System.setProperty("zookeeper.orca.leasems", "400");

        assertThatThrownBy(OrcaConfig::fromSystemProperties).hasMessageContaining("did you mean orca.leaseMs?");
    }

    private <C extends QuorumPeerConfig> C parsed(C config) throws ConfigException {
        config.parse(file.toString());
        return config;
    }

    private static List<Object> meaning(QuorumPeerConfig config) {
        return Arrays.asList(
                config.getTickTime(),
                config.getInitLimit(),
                config.getSyncLimit(),
                config.getMaxClientCnxns(),
                config.getSyncEnabled(),
                config.getDataDir(),
                config.getDataLogDir(),
                config.getClientPortAddress(),
                config.getServerId(),
                config.getPeerType(),
                new TreeMap<>(config.getServers()).toString());
    }
}
