package dev.orca.assembly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orca.client.OrcaClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scripts that work on a data folder. Each test has a copy of one that a killed Orca server left. */
class DataScriptsTest {
    private static Install install;
    private static Path written;
    private static Running forcedWhileServing;

    private Path dataDir;
    private Path config;

    @BeforeAll
    static void letAServerWriteSnapshots(@TempDir Path temp) throws Exception {
        install = new Install(temp);
        written = install.work.resolve("written");
        int port = Install.freePorts(1);
        Path config = Files.writeString(
                install.work.resolve("zoo.cfg"), """
                dataDir=%s
                orca.runDir=%s
                clientPort=%d
                clientPortAddress=127.0.0.1
                admin.enableServer=false
                snapCount=4
                preAllocSize=64
                """.formatted(written, install.work.resolve("run"), port));
        Running server = install.start(install.bin("zkServer.sh"), "start-foreground", config);
        server.awaitOutput("bound to port");
        try (OrcaClient client = OrcaClient.connect("127.0.0.1:" + port, Running.TIMEOUT)) {
            client.zooKeeper().create("/app", null, OPEN_ACL_UNSAFE, PERSISTENT);
            client.zooKeeper().create("/app/leaf", "value".getBytes(UTF_8), OPEN_ACL_UNSAFE, PERSISTENT);
            await().atMost(Running.TIMEOUT).until(() -> {
                client.zooKeeper().setData("/app", null, -1);
                client.zooKeeper().setData("/app", null, -1);
                return files(written, "snapshot").size() > 4;
            });
        }
        forcedWhileServing = install.run(install.bin("zkServer-initialize.sh"), "--configfile", config, "--force");
        server.process().destroyForcibly().waitFor();
    }

    @AfterAll
    static void stopAll() {
        install.close();
    }

    @BeforeEach
    void copyTheFolder(@TempDir Path temp) throws Exception {
        dataDir = temp.resolve("data dir");
        install.run("cp", "-R", written, dataDir).assertExit(0);
        config = Files.writeString(temp.resolve("zoo.cfg"), "dataDir=" + dataDir + "\n");
        install.environment.put("ZOOCFGDIR", temp.toString());
    }

    @Test
    void theToolkitsReadOrcasFilesAndKeepTheirLogsOffStandardOutput() throws Exception {
        List<Path> snapshots = files(dataDir, "snapshot");
        Path newest = snapshots.get(snapshots.size() - 1);

        assertThat(standardOutput("zkTxnLogToolkit.sh", files(dataDir, "log").get(0)))
                .contains("createSession", "/app", "EOF reached");
        assertThat(standardOutput("zkSnapShotToolkit.sh", "-json", newest))
                .startsWith("[")
                .contains("leaf");
        assertThat(standardOutput("zkSnapshotRecursiveSummaryToolkit.sh", newest, "/app", 0))
                .isEqualToIgnoringWhitespace("/app children: 1 data: 5");
        assertThat(standardOutput("zkSnapshotComparer.sh", "-l", snapshots.get(0), "-r", newest, "-b", 0, "-n", 0))
                .contains("/app found only in right tree");
    }

    @Test
    void cleanupTakesTheDataFolderAndFindsItsLogs() throws Exception {
        Path logDir = config.resolveSibling("log dir");
        Path logs = Files.createDirectories(logDir.resolve("version-2"));
        for (Path log : files(dataDir, "log")) {
            Files.move(log, logs.resolve(log.getFileName()));
        }
        Files.writeString(config, "dataDir=" + dataDir + "\ndataLogDir=" + logDir + "\n");
        String[] sideFiles = dataDir.resolve("orca").toFile().list();

        install.run(install.bin("zkCleanup.sh"), dataDir + "/", "-n", 3).assertExit(0);

        assertThat(files(dataDir, "snapshot")).hasSize(3);
        assertThat(files(logDir, "log")).isNotEmpty().doesNotContain(logs.resolve("log.1"));
        assertThat(dataDir.resolve("orca").toFile().list()).containsExactlyInAnyOrder(sideFiles);
    }

    @Test
    void cleanupOfAnotherServersFolderLeavesTheConfiguredOneAlone() throws Exception {
        Files.writeString(config, "dataDir=" + written + "\n");
        List<Path> logs = files(written, "log");

        install.run(install.bin("zkCleanup.sh"), dataDir, "-n", 3).assertExit(0);

        assertThat(files(dataDir, "snapshot")).hasSize(3);
        assertThat(files(written, "log")).isEqualTo(logs);
    }

    @Test
    void initializeDeletesNothingUnlessItIsForcedOnAStoppedServer() throws Exception {
        Path initialize = install.bin("zkServer-initialize.sh");

        forcedWhileServing.assertOneLine(1, "a running server uses", written.toString());
        install.run(initialize).assertOneLine(1, "already exists", "--force");
        install.run(initialize, "--force", "--myid=one").assertOneLine(1, "--myid", "'one'");
        install.run(initialize, "--force", "--myid").assertOneLine(1, "--myid needs a value");
        assertThat(files(dataDir, "snapshot")).hasSizeGreaterThan(4);
    }

    @Test
    void aForcedInitializeAlsoForgetsTheSideFiles() throws Exception {
        Path logDir = config.resolveSibling("new logs");
        Files.writeString(config, "dataDir=" + dataDir + "\ndataLogDir=" + logDir + "\n");

        install.run(install.bin("zkServer-initialize.sh"), "--configfile=" + config, "--myid", 7, "--force")
                .assertExit(0);

        assertThat(dataDir.toFile().list()).containsExactlyInAnyOrder("version-2", "myid", "initialize");
        assertThat(dataDir.resolve("myid")).hasContent("7");
        assertThat(dataDir.resolve("version-2")).isEmptyDirectory();
        assertThat(logDir.resolve("version-2")).isEmptyDirectory();
    }

    /** With logs as wordy as ZooKeeper's own, which must all go to the other stream. */
    private static String standardOutput(String script, Object... arguments) throws Exception {
        String redirected = "JVMFLAGS=\"$JVMFLAGS -Dlog4j2.simplelogLevel=INFO\" \"$0\" \"$@\" 2>/dev/null";
        Stream<Object> shell = Stream.of("sh", "-c", redirected, install.bin(script));
        String output = install.run(Stream.concat(shell, Stream.of(arguments)).toArray())
                .assertExit(0);
        assertThat(output).doesNotContain("INFO");
        return output;
    }

    /** Oldest first. */
    private static List<Path> files(Path folder, String kind) throws IOException {
        try (Stream<Path> all = Files.list(folder.resolve("version-2"))) {
            return all.filter(file -> file.getFileName().toString().matches(kind + "\\.[0-9a-f]+"))
                    .sorted(Comparator.comparing((Path file) -> file.toString().length())
                            .thenComparing(Comparator.naturalOrder()))
                    .toList();
        }
    }
}
