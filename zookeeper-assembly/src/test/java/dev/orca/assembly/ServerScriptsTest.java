package dev.orca.assembly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.zookeeper.client.FourLetterWordMain;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which an operator starts one server. */
class ServerScriptsTest {
    private static final String MAIN_CLASS = "org.apache.zookeeper.server.quorum.QuorumPeerMain";
    private static final String JAVA = System.getProperty("java.home") + "/bin/java";

    private Install install;
    private Path config;
    private Path dataDir;
    private int port;

    @BeforeEach
    void unpack(@TempDir Path temp) throws Exception {
        install = new Install(temp);
        config = Files.createDirectory(install.work.resolve("etc dir")).resolve("zoo.cfg");
        dataDir = Files.createDirectory(install.work.resolve("data dir"));
        port = Install.freePorts(4);
    }

    @AfterEach
    void stopAll() throws IOException {
        Path pidFile = dataDir.resolve("zookeeper_server.pid");
        if (Files.exists(pidFile)) {
            ProcessHandle.of(Long.parseLong(Files.readString(pidFile)))
                    .filter(process -> !process.equals(ProcessHandle.current()))
                    .ifPresent(ProcessHandle::destroyForcibly);
        }
        install.close();
    }

    /** As Notepad saves it. */
    private void writeConfig(String more) throws IOException {
        String text = "\ufeffdataDir = " + dataDir + "\nclientPort=" + port + " # for clients\n"
                + "clientPortAddress=127.0.0.1\nadmin.enableServer=false\n" + more;
        Files.writeString(config, text.replace("\n", "\r\n"));
    }

    @Test
    void quorumPeerMainIsOrcaWhateverTheOrderOfTheJars() throws Exception {
        writeConfig(oneVoter() + "orca.mode=cad\n4lw.commands.whitelist=mntr\n");
        Files.writeString(dataDir.resolve("myid"), "\ufeff1 \r\n");
        try (Stream<Path> lib = Files.list(install.home.resolve("lib"))) {
            String serverLast = lib.map(Path::toString)
                    .filter(name -> name.endsWith(".jar"))
                    .sorted(Comparator.comparing(name -> name.contains("zookeeper-server")))
                    .collect(Collectors.joining(File.pathSeparator));
            install.start(JAVA, "-XX:TieredStopAtLevel=1", "-cp", serverLast, MAIN_CLASS, config);
        }

        awaitAnswer("mntr", "zk_server_state\tleader", "zk_orca_mode\tcad");
    }

    @Test
    void aMistakeEndsTheServerWithOneLine() throws Exception {
        Object[] command = {JAVA, "-cp", install.home + "/conf:" + install.home + "/lib/*", MAIN_CLASS, config};
        writeConfig("syncLimit=ten\n");
        install.run(command).assertOneLine(2, config + ":5: syncLimit: expected a whole number");
        install.orca("check", config).assertOneLine(1, config + ":5: syncLimit: expected a whole number");

        writeConfig("");
        try (ServerSocket taken = Install.listenOn(port)) {
            install.run(install.bin("zkServer.sh"), "start", config)
                    .assertOneLine(1, "clientPort: cannot listen on 127.0.0.1:" + taken.getLocalPort());
        }
    }

    @Test
    void theUsualScriptsRunAStandaloneServerThroughASymlink() throws Exception {
        writeConfig("orca.mode=cad\n");
        Path logs = install.work.resolve("log dir");
        install.environment.putAll(Map.of(
                "ZOOCFGDIR",
                config.getParent().toString(),
                "ZOO_LOG_DIR",
                logs.toString(),
                "ZOO_LOG_FILE",
                "server.log",
                "SERVER_JVMFLAGS",
                "-Dzookeeper.4lw.commands.whitelist=*"));
        Path zkServer = Files.createSymbolicLink(
                install.work.resolve("zkServer"), install.work.relativize(install.bin("zkServer.sh")));

        assertThat(install.run(zkServer, "start").assertExit(0)).contains("STARTED");
        awaitAnswer("mntr", "zk_server_state\tstandalone");
        assertThat(install.run(zkServer, "status").assertExit(0)).contains("Mode: standalone");
        install.run(zkServer, "start").assertOneLine(1, "already running");
        assertThat(install.run(install.bin("zkCli.sh"), "-server", "127.0.0.1:" + port, "create", "/made")
                        .assertExit(0))
                .contains("Created /made");
        assertThat(logs.resolve("server.log")).content().contains("running in standalone mode");

        writeConfig("tickTime=fast\n");
        install.run(zkServer, "restart").assertOneLine(2, "tickTime");
        assertThat(Install.isFree(port)).isFalse();
        assertThat(install.run(zkServer, "stop").assertExit(0)).contains("STOPPED");
        assertThat(Install.isFree(port)).isTrue();

        Path snapshots = dataDir.resolve("version-2");
        for (int zxid = 1; zxid <= 3; zxid++) {
            Files.copy(snapshots.resolve("snapshot.0"), snapshots.resolve("snapshot." + zxid));
        }
        install.run(install.bin("zkCleanup.sh"), "-n", 3).assertExit(0);
        assertThat(snapshots.toFile().list()).contains("snapshot.1", "log.1").doesNotContain("snapshot.0");
    }

    @Test
    void stopLeavesAloneAProcessThatInheritedTheId() throws Exception {
        writeConfig("");
        Process bystander = install.start("sleep", 600).process();
        Files.writeString(dataDir.resolve("zookeeper_server.pid"), Long.toString(bystander.pid()));

        install.run(install.bin("zkServer.sh"), "stop", config).assertOneLine(0, "no zookeeper to stop");
        assertThat(bystander.isAlive()).isTrue();
    }

    @Test
    void statusOfAStoppedServerHasTheWordsThatMonitorsLookFor() throws Exception {
        writeConfig("");

        install.run(install.bin("zkServer.sh"), "status", config)
                .assertOneLine(1, "Error contacting service", "probably not running", "127.0.0.1:" + port);
    }

    @Test
    void aServerStillLogsWhenDebiansFolderHasReplacedConf() throws Exception {
        writeConfig("4lw.commands.whitelist=mntr\n");
        Files.writeString(
                config.resolveSibling("environment"),
                "CLASSPATH=\"$ZOOKEEPER_PREFIX/lib/upstream/*\"\nJAVA_OPTS=-Dzookeeper.orca.mode=cad\n");
        Files.move(install.home.resolve("conf"), install.work.resolve("old conf"));
        Files.createSymbolicLink(install.home.resolve("conf"), config.getParent());

        Running server = install.start(install.bin("zkServer.sh"), "start-foreground");

        awaitAnswer("mntr", "zk_orca_mode\tcad");
        assertThat(server.output()).contains("running in standalone mode").doesNotContain("WARNING:");
    }

    @Test
    void theContainerEntryScriptStartsAServerWithEveryMetricOfTheAlertsAndDashboard() throws Exception {
        install.environment.putAll(Map.of(
                "ZOO_CONF_DIR", config.getParent().toString(),
                "ZOO_DATA_DIR", dataDir.toString(),
                "ZOO_DATA_LOG_DIR", install.work.resolve("txn dir").toString(),
                "ORCA_RUN_DIR", install.work.resolve("run").toString(),
                "ZOO_MY_ID", "7",
                "ZOO_SERVERS", "server.7=127.0.0.1:%d:%d;127.0.0.1:%d".formatted(port + 1, port + 2, port),
                "ZOO_STANDALONE_ENABLED", "false",
                "ZOO_ADMINSERVER_ENABLED", "false",
                "ZOO_4LW_COMMANDS_WHITELIST", "*",
                "ZOO_CFG_EXTRA", """
                        metricsProvider.httpHost=127.0.0.1 metricsProvider.httpPort=%d
                        metricsProvider.className=org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider
                        """.formatted(port + 3)));
        Running container = install.start(
                install.home.resolve("deploy/docker/entrypoint.sh"), install.bin("zkServer.sh"), "start-foreground");
        awaitAnswer("mntr", "zk_server_state\tleader", "zk_orca_mode\tlinearizable", "zk_orca_server_id\t7");
        install.orca("cli", "--server", port, "create", "/counted").assertExit(0);

        assertThat(scrape(port + 3))
                .containsAll(metricsIn("alerts.yml", "expr: (.*)"))
                .containsAll(metricsIn("grafana-dashboard.json", "\"expr\": \"(.*)\""));

        // The signal must reach the JVM, as it would from a container engine.
        container.process().destroy();
        container.awaitExit();
        assertThat(Install.isFree(port)).isTrue();
    }

    @Test
    void aZooCfgMountedInAContainerKeepsItsModeAndGetsTheRunFolder() throws Exception {
        writeConfig(oneVoter().replaceFirst("orca.runDir=.*\n", "") + "4lw.commands.whitelist=mntr\n");
        Path runDir = install.work.resolve("run dir");
        install.environment.putAll(Map.of(
                "ZOO_CONF_DIR", config.getParent().toString(),
                "ZOO_DATA_DIR", dataDir.toString(),
                "ORCA_RUN_DIR", runDir.toString()));

        install.start(
                install.home.resolve("deploy/docker/entrypoint.sh"), install.bin("zkServer.sh"), "start-foreground");

        awaitAnswer("mntr", "zk_server_state\tleader", "zk_orca_mode\tstock");
        assertThat(runDir).isDirectoryContaining("glob:**.run");
    }

    @ParameterizedTest
    @CsvSource({
        "ZOO_MY_ID, 5, linearizable",
        "ZOO_CFG_EXTRA, orca.mode=cad, cad",
        "ZOO_CFG_EXTRA, orca.reads=active-set, disk+active-set",
        "JVMFLAGS, -Dzookeeper.orca.mode=stock, stock"
    })
    void aContainerIsLinearizableUnlessItsVariablesNameAnotherMode(String variable, String value, String mode)
            throws Exception {
        install.environment.putAll(Map.of(
                "ZOO_CONF_DIR", config.getParent().toString(), "ZOO_DATA_DIR", dataDir.toString(), variable, value));
        install.environment.put("ORCA_OPTS", install.environment.getOrDefault("JVMFLAGS", ""));

        Running check =
                install.run(install.home.resolve("deploy/docker/entrypoint.sh"), install.bin("orca"), "check", config);

        assertThat(check.assertExit(0)).contains("a standalone server, mode " + mode + "\n");
    }

    @Test
    void theSampleConfigIsLinearizable() throws Exception {
        assertThat(install.orca("check", install.home.resolve("conf/zoo_sample.cfg"))
                        .assertExit(0))
                .contains("a standalone server, mode linearizable\n")
                .doesNotContain("warning");
    }

    private String oneVoter() {
        return "initLimit=10\nsyncLimit=5\nstandaloneEnabled=false\norca.runDir=%s\nserver.1=127.0.0.1:%d:%d\n"
                .formatted(install.work.resolve("run"), port + 1, port + 2);
    }

    private void awaitAnswer(String word, String... parts) {
        await().atMost(Running.TIMEOUT)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(FourLetterWordMain.send4LetterWord("127.0.0.1", port, word))
                        .contains(parts));
    }

    private static List<String> scrape(int httpPort) throws IOException {
        try (InputStream in =
                URI.create("http://127.0.0.1:" + httpPort + "/metrics").toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.split("[ {]", 2)[0])
                    .toList();
        }
    }

    /** The words of a file's queries that are neither functions, labels nor PromQL's own. */
    private List<String> metricsIn(String file, String queryPattern) throws IOException {
        String text = Files.readString(install.home.resolve("deploy/monitoring").resolve(file));
        List<String> metrics = Pattern.compile(queryPattern)
                .matcher(text)
                .results()
                .map(query -> query.group(1).replaceAll("\\{.*?}|\\[.*?]|\\w*\\s*\\b(by|on) \\(.*?\\)|\\w+\\(", " "))
                .flatMap(query -> Pattern.compile("\\b[a-z_]+").matcher(query).results())
                .map(MatchResult::group)
                .filter(word -> !List.of("up", "unless", "offset", "and", "or").contains(word))
                .toList();
        assertThat(metrics).contains("orca_repairs");
        return metrics;
    }
}
