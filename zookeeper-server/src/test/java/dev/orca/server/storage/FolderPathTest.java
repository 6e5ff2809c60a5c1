package dev.orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FolderPathTest {
    /** Its text says {@code root}, and it leads to {@code root/releases}. */
    private static Path upFromALink(Path root) throws IOException {
        Path release = Files.createDirectories(root.resolve("releases/1"));
        return Files.createSymbolicLink(root.resolve("current"), release).resolve("..");
    }

    private static void writeThree(Path root) throws IOException {
        try (TestServer server = new TestServer(root)) {
            server.write(1, 1, 3);
        }
    }

    @Test
    void aPathLeadsWhereTheKernelTakesIt(@TempDir Path root) throws IOException {
        Path twisted = upFromALink(root);
        writeThree(root.resolve("releases"));

        try (TestServer server = new TestServer(twisted)) {
            assertThat(server.nodes()).hasSize(3);
        }
    }

    @Test
    void dataLeftWhereTheTextPointsIsNotPassedOver(@TempDir Path root) throws IOException {
        Path twisted = upFromALink(root);
        writeThree(root);

        assertThatThrownBy(() -> new TestServer(twisted)).hasMessageContaining("data is in " + root.resolve("data"));
    }

    /** Like a read-only image, {@code /proc} refuses an fsync. A folder that is open appears in it. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void theParentNeedNotSupportAnFsync(@TempDir Path root) throws IOException {
        try (FileChannel held = FileChannel.open(root)) {
            Path mounted = descriptorOf(root);
            assertThatThrownBy(() -> SteadyFile.force(DataFolder.parentOf(mounted)))
                    .isInstanceOf(IOException.class);

            try (Storage storage = Storage.open(new DataFolder(mounted, mounted), true, null)) {
                assertThat(storage.empty() && held.isOpen()).isTrue();
            }
        }
    }

    private static Path descriptorOf(Path folder) throws IOException {
        for (Path descriptor : DataFolder.list(Path.of("/proc/self/fd"))) {
            if (Files.isDirectory(descriptor) && Files.isSameFile(descriptor, folder)) {
                return descriptor;
            }
        }
        throw new AssertionError(folder + " is not open");
    }
}
