package dev.orca.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes.Name;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpstreamVersionTest {
    @Test
    void anotherZooKeeperIsSwappedForTheOneThatTheServerJarNamesOrElseRefused(@TempDir Path folder) throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Name.CLASS_PATH, "upstream/zookeeper-3.9.6.jar");
        Path server = folder.resolve("zookeeper-server-0.1.0.jar");
        new JarOutputStream(Files.newOutputStream(server), manifest).close();
        Path other = folder.resolve("zookeeper/3.9.3/zookeeper-3.9.3.jar");
        Path library = folder.resolve("netty-4.1.jar");

        assertThatThrownBy(() -> UpstreamVersion.align(List.of(server, other)))
                .isInstanceOf(EnsembleException.class)
                .hasMessageContainingAll("has 3.9.3", "org.apache.zookeeper:zookeeper:3.9.6");

        Path right = Files.createFile(
                Files.createDirectories(folder.resolve("zookeeper/3.9.6")).resolve("zookeeper-3.9.6.jar"));
        assertThat(UpstreamVersion.align(List.of(server, other, library))).containsExactly(server, right, library);
        assertThatThrownBy(() ->
                        UpstreamVersion.align(List.of(server, folder.resolve("zookeeper/3.9.2/zookeeper-3.9.2.jar"))))
                .hasMessageContaining("has 3.9.2");
    }
}
