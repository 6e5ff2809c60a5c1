package dev.orca.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClassArchivesTest {
    /** A training that fails breaks nothing else: every server only starts slowly. */
    @Test
    void buildingAnEnsembleLeavesAnArchiveForItsServers() throws IOException {
        List<Path> classPath = Launcher.classPath(Flavor.ZOOKEEPER);
        assumeTrue(classPath.stream().noneMatch(Files::isDirectory), "the JVM archives only jars");

        Ensemble.builder().flavor(Flavor.ZOOKEEPER).build().close();

        assertThat(ClassArchives.find(classPath)).isPresent();
    }
}
