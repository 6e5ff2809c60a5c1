package dev.orca.server.storage;

import static dev.orca.server.storage.TestServer.zxid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.saucr.Standing;
import dev.orca.server.recovery.Recovery;
import dev.orca.server.storage.memory.MemoryDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.persistence.FilePadding;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The storage that ships, on a disk in memory. */
class MemoryDiskTest {
    private final long padding = FilePadding.getPreAllocSize();

    @TempDir
    Path scratch;

    private MemoryDisk disk;

    @BeforeEach
    void createDisk() throws IOException {
        // Jimfs has no sparse files.
        FilePadding.setPreallocSize(64 << 10);
        disk = new MemoryDisk();
    }

    @AfterEach
    void nothingReachedTheRealDisk() throws IOException {
        FilePadding.setPreallocSize(padding);
        disk.close();
        try (Stream<Path> files = Files.walk(scratch)) {
            assertThat(files).containsExactly(scratch, scratch.resolve("version-2"));
        }
    }

    @Test
    void aStorageLogsSnapshotsTruncatesAndOpensAgain() throws IOException {
        try (Storage storage = open()) {
            storage.storeCurrentEpoch(1);
            log(storage, 1, 10);
            disk.forced().clear();
            storage.log().force();
            assertThat(disk.forced()).containsExactly("/data/version-2/log.100000001", "/data/version-2");
            storage.log().roll();
            storage.writeSnapshot().publish();
            log(storage, 11, 20);
            assertThat(storage.truncate(zxid(1, 15))).isTrue();
        }

        try (Storage storage = open()) {
            assertThat(storage.fenced()).isEmpty();
            assertThat(storage.repairs()).isZero();
            assertThat(storage.folder().snapshots().keySet()).containsExactly(0L, zxid(1, 10));
            assertThat(storage.database().getNode("/").getChildren()).hasSize(15 + 1);
        }
    }

    @Test
    void aKillIsToldFromAPowerCut() throws IOException {
        Storage killed = open();
        killed.storeCurrentEpoch(1);
        acknowledgeFromMemory(killed, 1);

        Storage restarted = open();
        assertThat(restarted.log().lastZxid()).as("from the ring").isEqualTo(zxid(1, 1));
        assertThat(standingOf(restarted)).isEqualTo(Standing.INTACT);
        acknowledgeFromMemory(restarted, 2);
        disk.boot("second");

        try (Storage rebooted = open()) {
            assertThat(standingOf(rebooted)).isEqualTo(Standing.RECOVERING);
        }
    }

    private Storage open() throws IOException {
        return Storage.openElsewhere(disk.getPath("/data"), disk.getPath("/run"), scratch);
    }

    private void acknowledgeFromMemory(Storage storage, int counter) throws IOException {
        Recovery recovery = new Recovery(storage, disk.getPath("/run"));
        recovery.setMarker(zxid(1, 0));
        log(storage, counter, counter);
        recovery.vouchFor(zxid(1, counter));
    }

    private Standing standingOf(Storage storage) throws IOException {
        Recovery recovery = new Recovery(storage, disk.getPath("/run"));
        recovery.logLoaded(storage.log().lastZxid());
        return recovery.standing();
    }

    private static void log(Storage storage, int from, int to) {
        for (int counter = from; counter <= to; counter++) {
            Request request = TestServer.create(zxid(1, counter), 100);
            storage.log().enqueue(request.zxid, request.getSerializeData());
            storage.database().processTxn(request.getHdr(), request.getTxn(), null);
        }
    }
}
