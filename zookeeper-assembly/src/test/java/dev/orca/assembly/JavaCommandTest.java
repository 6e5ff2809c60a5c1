package dev.orca.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command lines that the scripts make of their variables, shown by a Java that only prints its arguments. */
class JavaCommandTest {
    private static final String QUORUM_MAIN = "org.apache.zookeeper.server.quorum.QuorumPeerMain";
    private static final String ALLOW_UNSAFE = "--sun-misc-unsafe-memory-access=allow";
    private static final String ALLOW_NATIVE = "--enable-native-access=ALL-UNNAMED";

    private static Install install;

    private Path temp;
    private Path conf;

    @BeforeAll
    static void unpack(@TempDir Path shared) throws Exception {
        install = new Install(shared);
    }

    @AfterAll
    static void stopAll() {
        install.close();
    }

    @BeforeEach
    void makeConfFolder(@TempDir Path own) throws IOException {
        temp = own;
        conf = Files.createDirectories(temp.resolve("etc/zookeeper/conf"));
        install.environment.clear();
        install.environment.put("ZOOCFGDIR", conf.toString());
        install.environment.put("JAVA_HOME", jdk("17.0.15").toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"zkServer.sh start-foreground", "zkCli.sh", "zkTxnLogToolkit.sh", "orca status"})
    void eachJavaGetsTheFlagsThatKeepItQuietAndNoneThatItRejects(String script) throws Exception {
        assertThat(arguments(script)).doesNotContain(ALLOW_UNSAFE);

        install.environment.put("JAVA_HOME", jdk("25").toString());
        assertThat(arguments(script)).contains(ALLOW_UNSAFE, ALLOW_NATIVE);
    }

    @Test
    void debiansSettingsReachTheServerButNotTheShell() throws Exception {
        install.environment.put("JAVA_HOME", "");
        writeDebianEnvironment("JAVA_OPTS='-Xms2g -Djute.maxbuffer=4194304'\nJAVA='" + jdk("21") + "/bin/java'");
        Files.writeString(
                Files.createDirectory(temp.resolve("etc/default")).resolve("zookeeper"),
                "JAVA_OPTS=\"$JAVA_OPTS -Dfrom.default=*\"\nZOO_LOG4J_PROP=WARN,ROLLINGFILE\n");

        assertThat(arguments("zkServer.sh start-foreground"))
                .contains("-Xms2g", "-Djute.maxbuffer=4194304", "-Dfrom.default=*", "-Dzookeeper.log.threshold=WARN")
                .contains("-Dcom.sun.management.jmxremote.local.only=true", "-Dzookeeper.log.dir=" + temp + "/log")
                .noneMatch(flag -> flag.startsWith("-Xmx"))
                .endsWith(QUORUM_MAIN, conf + "/zoo.cfg");
        assertThat(arguments("zkCli.sh")).doesNotContain("-Xms2g");
    }

    @Test
    void debiansJarsComeBehindOrcasAndItsMainClassAndFileNameCount() throws Exception {
        String main = "org.apache.zookeeper.server.ZooKeeperServerMain";
        writeDebianEnvironment("ZOOMAIN='-Dwith.main=1 " + main + "'\nZOOCFG=$ZOOCFGDIR/other.cfg");

        List<String> arguments = arguments("zkServer.sh start-foreground");

        assertThat(arguments).endsWith("-Dwith.main=1", main, conf + "/other.cfg");
        assertThat(arguments.get(arguments.indexOf("-cp") + 1))
                .containsSubsequence(install.home + "/lib/*", "/usr/share/java/zookeeper.jar");
    }

    @Test
    void theCallersVariablesWinOverDebians() throws Exception {
        writeDebianEnvironment("JAVA=/no/such/java");
        install.environment.put("ZOOCFG", "mine.cfg");
        install.environment.put("ZOO_LOG_DIR", temp + "/mine");
        install.environment.put("ZK_SERVER_HEAP", "300");
        install.environment.put("CLASSPATH", "mine.jar");

        assertThat(arguments("zkServer.sh start-foreground"))
                .contains("-Xmx300m", "-Dzookeeper.log.dir=" + temp + "/mine")
                .anyMatch(argument -> argument.contains(":mine.jar"))
                .endsWith(conf + "/mine.cfg");
        assertThat(temp.resolve("mine")).isDirectory();
    }

    @Test
    void debiansVariablesMeanNothingWithoutItsFile() throws Exception {
        install.environment.put("JAVA_OPTS", "-Xmx9g");
        install.environment.put("ZOOMAIN", "some.Other");

        assertThat(arguments("zkServer.sh start-foreground second.cfg"))
                .contains("-Xmx1000m")
                .doesNotContain("-Xmx9g")
                .endsWith(QUORUM_MAIN, conf + "/second.cfg");
    }

    @Test
    void javaEnvIsReadFromTheFolderThatZookeeperEnvNames() throws Exception {
        Files.writeString(conf.resolve("zookeeper-env.sh"), "ZOOCFGDIR='" + temp + "'\n");
        Files.writeString(temp.resolve("java.env"), "JVMFLAGS=-Dfrom.java.env=1\n");

        assertThat(arguments("zkServer.sh start-foreground")).contains("-Dfrom.java.env=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"zkServer.sh status", "zkSnapShotToolkit.sh", "orca status"})
    void aChosenCollectorIsTheOnlyOne(String script) throws Exception {
        install.environment.put("JVMFLAGS", "-XX:+UseG1GC");
        install.environment.put("ORCA_OPTS", "-XX:+UseG1GC");

        assertThat(arguments(script)).filteredOn(flag -> flag.endsWith("GC")).containsExactly("-XX:+UseG1GC");
    }

    @Test
    void aJavaHomeWithoutJavaGivesWayToThePath() throws Exception {
        install.environment.put("JAVA_HOME", temp + "/removed");
        install.environment.put("PATH", jdk("21") + "/bin:" + System.getenv("PATH"));

        assertThat(arguments("zkCli.sh"))
                .contains("org.apache.zookeeper.ZooKeeperMain")
                .anyMatch(line -> line.contains("JAVA_HOME is " + temp + "/removed"));
    }

    /** The variables of Debian's package, in a folder that was copied from where they say it is. */
    private void writeDebianEnvironment(String more) throws IOException {
        Files.writeString(conf.resolve("environment"), """
                ZOOCFGDIR=/elsewhere/conf
                ZOOCFG=$ZOOCFGDIR/zoo.cfg
                ZOOMAIN=%s
                ZOO_LOG_DIR='%s/log'
                JMXLOCALONLY=true
                CLASSPATH=$ZOOCFGDIR:/usr/share/java/zookeeper.jar
                %s
                """.formatted(QUORUM_MAIN, temp, more));
    }

    private Path jdk(String version) throws IOException {
        Path home = temp.resolve("jdk " + version);
        Path java = Files.createDirectories(home.resolve("bin")).resolve("java");
        Files.writeString(java, """
                #!/bin/sh
                if [ "$1" = -version ]; then echo 'openjdk version "%s"' >&2; else printf '%%s\\n' "$@"; fi
                """.formatted(version));
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        return home;
    }

    private static List<String> arguments(String scriptAndArguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(scriptAndArguments.split(" ")));
        command.set(0, install.bin(command.get(0)).toString());
        return install.run(command.toArray()).assertExit(0).lines().toList();
    }
}
