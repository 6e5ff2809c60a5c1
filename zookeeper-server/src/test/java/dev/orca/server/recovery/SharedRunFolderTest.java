package dev.orca.server.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.saucr.Standing;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.folder.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A killed server finds its own files in the run folder, whoever shares it and whatever its data is called. */
@EnabledOnOs(OS.LINUX)
class SharedRunFolderTest {
    private final List<Storage> killed = new ArrayList<>();

    @TempDir
    Path root;

    @AfterEach
    void closeFiles() throws IOException {
        for (Storage storage : killed) {
            storage.close();
        }
    }

    @Test
    void containersWhoseVolumesHaveOnePathKeepTheirOwnFiles() throws IOException {
        Path mountPoint = root.resolve("data");
        List<Path> volumes = List.of(root.resolve("one"), root.resolve("two"), root.resolve("three"));
        for (Path volume : volumes) {
            killWhileAcknowledgingFromMemory(mountPoint);
            Files.move(mountPoint, volume);
        }
        assertThat(runDir().toFile().list()).hasSize(3 * volumes.size());

        for (Path volume : volumes) {
            Files.move(volume, mountPoint);
            assertThat(standingAtStart(mountPoint)).isEqualTo(Standing.INTACT);
            Files.move(mountPoint, volume);
        }
        assertThat(runDir()).isEmptyDirectory();
        Files.move(volumes.get(0), mountPoint);
    }

    @Test
    void aFolderIsTheSameThroughASymlink() throws IOException {
        Path dataDir = root.resolve("data");
        killWhileAcknowledgingFromMemory(dataDir);

        assertThat(standingAtStart(Files.createSymbolicLink(root.resolve("link"), dataDir)))
                .isEqualTo(Standing.INTACT);
    }

    @Test
    void aVolumeThatComesBackUnderOtherInodesFindsItsFiles() throws IOException {
        killWhileAcknowledgingFromMemory(root.resolve("data"));
        PathUtils.copyDirectory(root.resolve("data"), root.resolve("remounted"));

        assertThat(standingAtStart(root.resolve("remounted"))).isEqualTo(Standing.INTACT);
        assertThat(runDir()).isEmptyDirectory();
    }

    @Test
    void aServerWhoseDiskFailedTakesNoNeighboursNote() throws IOException {
        killWhileAcknowledgingFromMemory(root.resolve("neighbour"));
        killWhileAcknowledgingFromMemory(root.resolve("data")).eraseRunNote();

        assertThat(standingAtStart(root.resolve("data"))).isEqualTo(Standing.RECOVERING);
        assertThat(standingAtStart(root.resolve("neighbour"))).isEqualTo(Standing.INTACT);
    }

    private Recovery killWhileAcknowledgingFromMemory(Path dataDir) throws IOException {
        Storage storage = Storage.open(new DataFolder(dataDir, dataDir), true, runDir());
        killed.add(storage);
        Recovery recovery = new Recovery(storage, runDir());
        recovery.setMarker(0);
        return recovery;
    }

    private Standing standingAtStart(Path dataDir) throws IOException {
        try (Storage storage = Storage.open(new DataFolder(dataDir, dataDir), true, runDir())) {
            Recovery recovery = new Recovery(storage, runDir());
            recovery.logLoaded(0);
            return recovery.standing();
        }
    }

    private Path runDir() {
        return root.resolve("run");
    }
}
