package dev.orca.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class InterruptTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Test
    void aRunThatIsInterruptedWhileAServerIsPausedLeavesNothingBehind(@TempDir Path folder) throws IOException {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Process run = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        System.getProperty("java.class.path"),
                        FaultsCommand.class.getName(),
                        "run",
                        "--mode=zookeeper",
                        "--servers=3",
                        "--check=trees",
                        "--schedule=123+pause:2+hold:600000",
                        "--out=" + folder.resolve("out"))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        try {
            await().atMost(PATIENCE).until(() -> run.descendants().anyMatch(process -> state(process) == 'T'));
            List<ProcessHandle> children = run.descendants().toList();

            run.destroy();

            await().atMost(PATIENCE).until(() -> !run.isAlive());
            await().atMost(PATIENCE).until(() -> children.stream().allMatch(process -> state(process) == 'Z'));
            assertThat(temporary.toFile().list())
                    .as("only the cache of class archives, which all runs share")
                    .allMatch(name -> name.startsWith("orca-class-archives-"));
            assertThat(folder.resolve("out"))
                    .as("no verdict on half a sequence")
                    .isEmptyDirectory();
        } finally {
            run.destroyForcibly();
        }
    }

    /** T for stopped, Z for ended. */
    private static char state(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc", Long.toString(process.pid()), "stat"));
            return stat.charAt(stat.lastIndexOf(')') + 2);
        } catch (IOException gone) {
            return 'Z';
        }
    }
}
