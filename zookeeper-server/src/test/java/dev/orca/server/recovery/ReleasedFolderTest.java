package dev.orca.server.recovery;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.cad.WriteRule;
import dev.orca.saucr.Standing;
import dev.orca.saucr.Standing.Found;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SideFile;
import dev.orca.server.storage.run.RunFile;
import dev.orca.server.storage.verify.DataFolderCheck;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.apache.commons.io.file.PathUtils;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.ZKDatabase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * The data and run folders of a leader of release 0.1.0, as {@code kill -9} left them. It was one of three voters in
 * mode linearizable, and was acknowledging from memory.
 */
class ReleasedFolderTest {
    private static final String RUN_FILES = "6ee2c5e9-e654-32c3-8ad7-d25645706e45";
    private static final int ACKNOWLEDGED_NODES = 43;

    @TempDir
    Path root;

    private Path dataDir;
    private Path runDir;

    @BeforeEach
    void copyFixture() throws Exception {
        PathUtils.copyDirectory(Path.of(getClass().getResource("/release-0.1.0").toURI()), root);
        dataDir = root.resolve("data");
        runDir = root.resolve("run");
    }

    @Test
    void opensWhole() throws Exception {
        DataFolderCheck.Report report = DataFolderCheck.inspect(dataDir, dataDir);
        assertThat(report.damaged()).as("%s", report.lines()).isFalse();
        assertThat(MarkerFile.inspect(dataDir)).isInstanceOf(Found.Set.class);

        try (Storage storage = open()) {
            assertThat(storage.fenced()).isEmpty();
            assertThat(storage.repairs()).isZero();
            ZKDatabase tree = storage.database();
            for (int node = 0; node < ACKNOWLEDGED_NODES; node++) {
                String path = "/load/" + node;
                assertThat(tree.getData(path, new Stat(), null)).asString(UTF_8).isEqualTo(path);
            }
            assertThat(tree.getChildren("/load", null, null)).hasSize(ACKNOWLEDGED_NODES);
            assertThat(tree.getSessionWithTimeOuts())
                    .containsOnlyKeys(tree.statNode("/held", null).getEphemeralOwner());
            assertThat(new RosterFile(storage.sideDir()).get().writesInForce(WriteRule.SAUCR, Set.of(1L, 2L, 3L)))
                    .isEqualTo(WriteRule.SAUCR);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void itsRunNoteCountsOnTheSameBootAndNoFileOfItsStaysBehind() throws IOException {
        stampRunFiles(new RunFile(runDir, dataDir.resolve("orca/run"), ".run").bootId());

        assertThat(standingAtStart()).isEqualTo(Standing.INTACT);
        assertThat(runDir).isEmptyDirectory();
    }

    @Test
    void itsRunNoteDoesNotCountAfterAReboot() throws IOException {
        stampRunFiles(new UUID(1, 2));

        assertThat(standingAtStart()).isEqualTo(Standing.RECOVERING);
    }

    private Storage open() throws IOException {
        return Storage.open(new DataFolder(dataDir, dataDir), true, runDir);
    }

    private Standing standingAtStart() throws IOException {
        try (Storage storage = open()) {
            Recovery recovery = new Recovery(storage, runDir);
            recovery.logLoaded(storage.database().getDataTreeLastProcessedZxid());
            return recovery.standing();
        }
    }

    /** Changes the boot id and the checksums, and leaves names and layouts as the release wrote them. */
    private void stampRunFiles(UUID boot) throws IOException {
        Path note = runDir.resolve(RUN_FILES + ".note");
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(note))
                .putLong(16, boot.getMostSignificantBits())
                .putLong(24, boot.getLeastSignificantBits());
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array(), 0, 40);
        checksum.update(ByteBuffer.allocate(Long.BYTES).putLong(0, bytes.getLong(32) | bytes.getInt(40)));
        Files.write(note, bytes.putInt(44, (int) checksum.getValue()).array());

        Path stamp = runDir.resolve(RUN_FILES + ".run");
        String runAndBoot = new String(SideFile.read(stamp, 1).orElseThrow(), US_ASCII);
        SideFile.write(stamp, 1, runAndBoot.replaceFirst(" .*", " " + boot).getBytes(US_ASCII));
    }
}
