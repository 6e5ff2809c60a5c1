package dev.orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orca.core.Zxids;
import dev.orca.server.storage.change.FolderChange;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.Epochs;
import dev.orca.server.storage.folder.Fence;
import dev.orca.server.storage.folder.SideFile;
import dev.orca.server.storage.log.FlushedZxid;
import dev.orca.server.storage.log.LogFormat;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import dev.orca.server.storage.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class FileParsersTest {
    private Path root;
    private DataFolder folder;

    @BeforeProperty
    void createFolder() throws IOException {
        root = Files.createTempDirectory("orca-parsers");
        folder = new DataFolder(root, root);
        Files.createDirectories(folder.sideDir());
        Files.createDirectories(folder.snapDir());
    }

    @AfterProperty
    void deleteFolder() throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    @Property(seed = "7", tries = 200)
    void aChangedCutOrNewerSideFileIsRefused(@ForAll byte[] payload, @ForAll @IntRange(min = 0, max = 9999) int place)
            throws IOException {
        Path file = root.resolve("side");
        assertThat(SideFile.read(root.resolve("missing"), 3)).isEmpty();
        SideFile.write(file, 3, payload);
        assertThat(SideFile.read(file, 3).orElseThrow()).isEqualTo(payload);
        assertThatThrownBy(() -> SideFile.read(file, 2)).hasMessageContaining("has version 3");

        byte[] good = Files.readAllBytes(file);
        TestServer.flip(file, place % good.length);
        assertThatThrownBy(() -> SideFile.read(file, 3)).isInstanceOf(SideFile.DamagedException.class);
        Files.write(file, Arrays.copyOf(good, place % good.length));
        assertThatThrownBy(() -> SideFile.read(file, 3)).isInstanceOf(SideFile.DamagedException.class);
    }

    @Property(seed = "7", tries = 200)
    void garbageBehindAGoodChecksumIsNamedAsDamage(@ForAll byte[] payload) throws IOException {
        for (String name : List.of(FolderChange.FILE_NAME, Epochs.FILE_NAME, SnapshotEnds.FILE_NAME, Fence.FILE_NAME)) {
            Files.write(folder.sideDir().resolve(name), SideFile.frame(1, payload));
        }
        assertThat(Fence.read(folder)).isPresent();
        assertRefusedUnless(payload.length == 0, () -> FolderChange.read(folder));
        assertRefusedUnless(payload.length == 16, () -> Epochs.readCopy(folder));
        assertRefusedUnless(payload.length % 24 == 0, () -> SnapshotEnds.read(folder));
    }

    @Property(seed = "7", tries = 200)
    void garbageIsNeverTakenForAFlushedZxidASnapshotOrARecord(@ForAll byte[] garbage) throws IOException {
        Files.write(folder.sideDir().resolve(FlushedZxid.FILE_NAME), garbage);
        Path snapshot = Files.write(folder.resolve("snapshot.5"), garbage);
        Path zipped = Files.write(folder.resolve("snapshot.6.gz"), garbage);
        Path snappy = Files.write(folder.resolve("snapshot.7.snappy"), garbage);
        Files.write(folder.resolve("log.1"), garbage);

        assertThatThrownBy(() -> FlushedZxid.read(folder)).isInstanceOf(SideFile.DamagedException.class);
        for (Path file : List.of(snapshot, zipped, snappy)) {
            assertThat(SnapshotFile.verify(file, 5, LogScan.FULL_SPEED)).isEmpty();
        }
        assertThat(new LogScan(folder, 0, Long.MAX_VALUE).run().txns()).isZero();
    }

    @Property(seed = "7")
    void aLinkSurvivesAndAChangedOneIsIgnored(
            @ForAll @LongRange(min = 0, max = 1L << 47) long previous, @ForAll @IntRange(min = 0, max = 63) int bit) {
        long first = TestServer.zxid(Zxids.epoch(previous) + 2, 1);
        ByteBuffer header = ByteBuffer.allocate(LogFormat.HEADER_BYTES);
        LogFormat.putHeader(header, first, previous);

        assertThat(LogFormat.decodeLink(first, header.getLong(8))).isEqualTo(previous);
        assertThat(LogFormat.decodeLink(first, header.getLong(8) ^ (1L << bit))).isEqualTo(Zxids.NONE);
    }

    private static void assertRefusedUnless(boolean wellFormed, Storage.FolderTask read) throws IOException {
        if (wellFormed) {
            read.run();
        } else {
            assertThatThrownBy(read::run).isInstanceOf(SideFile.DamagedException.class);
        }
    }
}
