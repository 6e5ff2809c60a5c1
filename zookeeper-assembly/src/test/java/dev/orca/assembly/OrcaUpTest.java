package dev.orca.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrcaUpTest {
    private static Install install;

    @BeforeAll
    static void unpack(@TempDir Path temp) throws Exception {
        install = new Install(temp);
    }

    @AfterAll
    static void stopAll() {
        install.close();
    }

    @Test
    void aNewcomerStartsWritesStopsAndFindsTheDataAgain() throws Exception {
        int port = Install.freePorts(3);
        Running up = install.startOrca("up", "--port", port).awaitOutput("Ctrl-C");
        assertThat(up.output())
                .contains("3 servers in mode linearizable")
                .contains("127.0.0.1:%d,127.0.0.1:%d,127.0.0.1:%d".formatted(port, port + 1, port + 2));
        install.orca("cli", "create", "/hello", "world").assertExit(0);
        assertThat(install.orca("status").assertExit(0))
                .containsPattern("leader +linearizable +member")
                .containsPattern("follower +linearizable");

        List<ProcessHandle> children = up.process().descendants().toList();
        up.process().destroy();
        assertThat(up.awaitExit().assertExit(0)).contains("Stopped.").doesNotContain("exited");
        assertThat(children).hasSizeGreaterThanOrEqualTo(3).noneMatch(ProcessHandle::isAlive);
        install.orca("cli", "ls", "/").assertOneLine(1, "orca up");

        Running again = install.startOrca("up", "--port", port, "--mode", "cad").awaitOutput("Ctrl-C");
        assertThat(install.orca("cli", "get", "-s", "/hello").assertExit(0)).contains("\nworld\n", "dataLength = 5");
        again.process().destroy();
        again.awaitExit().assertExit(0);
    }

    @Test
    void aTakenPortGetsOneLineAndStartsNothing() throws Exception {
        int port = Install.freePorts(3);
        try (ServerSocket taken = Install.listenOn(port + 1)) {
            install.orca("up", "--port", port, "--dir", "taken").assertOneLine(1, "port " + taken.getLocalPort());
        }
        assertThat(Install.isFree(port)).isTrue();
    }

    @Test
    void aFolderThatCannotBeWrittenGetsOneLine() throws Exception {
        Path file = Files.createFile(install.work.resolve("a file"));

        install.orca("up", "--dir", file.resolve("data")).assertOneLine(1, "cannot write to " + file);
    }

    @Test
    void anUnknownKeyGetsOneLine() throws Exception {
        install.orca("up", "--set", "orca.leaseMillis=1").assertOneLine(2, "did you mean orca.leaseMs?");
    }

    @Test
    void anOldJavaGetsOneLine() throws Exception {
        Path java = Files.createDirectories(install.work.resolve("jdk8/bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"1.8.0_392\"' >&2\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();

        install.run("env", "JAVA_HOME=" + install.work.resolve("jdk8"), install.bin("orca"), "up")
                .assertOneLine(1, "Java 17 or later", "1.8.0_392");
    }
}
