package dev.orca.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orca.ensemble.scripted.DiskScript;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The simulated power cut and the kernel's own must leave the same files after the same operations. */
class PowerCutModelTest {
    @ParameterizedTest
    @EnumSource(names = {"POWER_CUT", "KERNEL_POWER_CUT"})
    void keepsWhatAForceCoveredAndNothingElse(Fault kind) throws Exception {
        assumeTrue(kind.isAvailable());
        try (Ensemble ensemble = Ensemble.builder()
                .voters(1)
                .flavor(Flavor.ZOOKEEPER)
                .allow(kind)
                .build()) {
            Server server = ensemble.server(1);
            Path disk = server.dataDir().getParent();

            run(disk, "append log one", "force log", "append log two", "append unforced-entry x");
            server.powerCut();
            assertThat(files(disk)).as("an unforced tail and file").isEqualTo(Map.of("log", "one"));

            run(disk, "append snapshot lost", "append epoch.tmp 7", "sync epoch.tmp", "rename epoch.tmp epoch");
            server.powerCut();
            assertThat(files(disk))
                    .as("another file's force saves the entry alone, and no force follows the rename")
                    .isEqualTo(Map.of("log", "one", "snapshot", "", "epoch.tmp", "7"));

            run(disk, "rename epoch.tmp epoch", "delete snapshot", "force .", "delete log", "truncate epoch 0");
            server.powerCut();
            assertThat(files(disk)).as("a forced folder").isEqualTo(Map.of("log", "one", "epoch", "7"));

            run(disk, "write log 9 $", "force log", "write log 0 ONE", "write log 3 pad");
            server.powerCut();
            assertThat(files(disk)).as("overwritten and padded regions").containsEntry("log", "one______$");

            run(disk, "truncate log 2", "append other x", "force other");
            server.powerCut();
            assertThat(files(disk))
                    .as("a truncation rides on any journal commit")
                    .containsEntry("log", "on");

            run(disk, "append log -killed", "append other -killed");
            run(disk, "force log");
            server.powerCut();
            assertThat(files(disk))
                    .as("what a killed process wrote is still unforced for the next, and only its length is kept")
                    .containsEntry("log", "on-killed")
                    .containsEntry("other", "x_______");

            run(disk, "delete other", "append other new", "force .");
            server.powerCut();
            assertThat(files(disk)).as("a new file under an old name").containsEntry("other", "");

            run(disk, "append other synced");
            Files.createFile(Files.createDirectories(server.runDir()).resolve("note"));
            server.disk().sync();
            server.powerCut();
            assertThat(files(disk)).containsEntry("other", "synced");
            assertThat(server.runDir()).isEmptyDirectory();
        }
    }

    private static void run(Path disk, String... steps) throws Exception {
        Path serverFolder = disk.getParent();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-XX:TieredStopAtLevel=1");
        if (Files.exists(serverFolder.resolveSibling("agent.jar"))) {
            command.add("-javaagent:../agent.jar=.");
        }
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), DiskScript.class.getName()));
        command.addAll(List.of(steps));
        Process script = new ProcessBuilder(command)
                .directory(serverFolder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(script.getInputStream().readAllBytes());
        assertThat(script.waitFor()).as(output).isZero();
    }

    private static Map<String, String> files(Path disk) throws Exception {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.list(disk)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                contents.put(
                        file.getFileName().toString(), Files.readString(file).replace('\0', '_'));
            }
        }
        return contents;
    }
}
