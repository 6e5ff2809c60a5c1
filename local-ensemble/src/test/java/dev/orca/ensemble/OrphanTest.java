package dev.orca.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class OrphanTest {
    /** Pauses its server, which then cannot notice anything by itself. */
    static final class Parent {
        public static void main(String[] args) throws Exception {
            EnsembleBuilder builder =
                    Ensemble.builder().voters(1).flavor(Flavor.ZOOKEEPER).folder(Path.of(args[0]));
            if (Fault.KERNEL_POWER_CUT.isAvailable()) {
                builder.allow(Fault.KERNEL_POWER_CUT);
            }
            Server server = builder.build().server(1).start();
            server.pause();
            System.out.println(server.pid());
            System.in.read();
        }
    }

    @Test
    void noProcessOrMountOutlivesAParentThatIsKilled(@TempDir Path folder) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process parent = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Parent.class.getName(), folder.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        long server;
        try {
            server = Long.parseLong(parent.inputReader().readLine());
            assertThat(isAlive(server)).isTrue();
        } finally {
            parent.toHandle().destroyForcibly();
        }

        await().atMost(Duration.ofMinutes(1)).until(() -> !isAlive(server));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !Files.readString(Path.of("/proc/self/mounts")).contains(folder.toString()));
    }

    /** In a container with no init process, an orphan stays a zombie. */
    private static boolean isAlive(long pid) throws Exception {
        try {
            return !Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
        } catch (NoSuchFileException gone) {
            return false;
        }
    }
}
