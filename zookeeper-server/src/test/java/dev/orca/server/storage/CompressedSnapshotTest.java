package dev.orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileSnap;
import org.apache.zookeeper.server.persistence.SnapStream;
import org.apache.zookeeper.server.persistence.SnapStream.StreamMode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompressedSnapshotTest {
    @AfterEach
    void stopCompressing() {
        SnapStream.setStreamMode(StreamMode.DEFAULT_MODE);
    }

    @ParameterizedTest
    @EnumSource
    void orcaAndZooKeeperReadEachOthersSnapshots(StreamMode mode, @TempDir Path root) throws IOException {
        SnapStream.setStreamMode(mode);
        try (TestServer server = new TestServer(root).write(1, 1, 2000).snapshot()) {
            server.close();
            Files.delete(server.logs().get(0));
            Path snapshot = server.snapshots().get(1);
            assertThat(snapshot).hasFileName("snapshot.1000007d0" + mode.getFileExtension());

            ZKDatabase upstream = server.openInZooKeeper();
            assertThat(upstream.getNode("/").getChildren()).hasSize(2001);
            Files.delete(snapshot);
            new FileSnap(snapshot.getParent().toFile())
                    .serialize(upstream.getDataTree(), upstream.getSessionWithTimeOuts(), snapshot.toFile(), false);
            upstream.close();

            assertThat(server.startWithoutStopping().fenced()).isEmpty();
            assertThat(server.nodes()).hasSize(2000);
        }
    }
}
