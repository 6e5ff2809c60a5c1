package dev.orca.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.DefaultArtifact;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which the goal ends a build. The sample application's build shows it passing. */
class FaultsMojoTest {
    private final FaultsMojo mojo = new FaultsMojo();

    @TempDir
    Path folder;

    @BeforeEach
    void configure() {
        mojo.out = folder.toFile();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            Artifact artifact = new DefaultArtifact("g", "a", "1", "runtime", "jar", "", null);
            artifact.setFile(new File(entry));
            mojo.pluginArtifacts.add(artifact);
        }
    }

    @Test
    void aViolationFailsTheBuildAndNamesTheReport() {
        mojo.mode = "zookeeper-nosync";
        mojo.servers = 3;
        mojo.checks = List.of("durability");
        mojo.schedules = List.of("123 0");

        Path report = folder.resolve("report.html");
        assertThatThrownBy(mojo::execute)
                .isInstanceOf(MojoFailureException.class)
                .hasMessageContaining(report.toString());
        assertThat(report).content().contains("was acknowledged, and is gone");
        assertThat(folder.resolve("sequence-0001/server-3.log")).isNotEmptyFile();
    }

    @Test
    void aBadScheduleIsAnErrorWithItsCause() {
        mojo.schedules = List.of("12345 19");
        assertThatThrownBy(mojo::execute)
                .isInstanceOf(MojoExecutionException.class)
                .hasMessageContaining("step 2 '19': there is no server 9");
    }

    @Test
    void skippingRunsNothing() throws Exception {
        mojo.skip = true;
        mojo.execute();
        assertThat(folder).isEmptyDirectory();
    }
}
