package dev.orca.maven;

import dev.orca.faults.FaultsCommand;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code orca faults run}, and fails the build unless every check holds. The campaign gets a JVM of its own, which
 * keeps the clients' threads and logging out of Maven's.
 */
@Mojo(name = "faults", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class FaultsMojo extends AbstractMojo {
    private static final int BAD_USAGE = 2;

    /** An Orca mode, or zookeeper, zookeeper-nosync or zookeeper-strong for upstream. */
    @Parameter(property = "orca.faults.mode", defaultValue = "cad")
    String mode = "cad";

    /** By default, all that the mode promises. */
    @Parameter(property = "orca.faults.checks")
    List<String> checks = new ArrayList<>();

    /** How many schedules to draw (10), or how often to run each typed one (1). */
    @Parameter(property = "orca.faults.sequences")
    @Nullable
    Integer sequences;

    /** Fixed by default, so that each build runs the same schedules. */
    @Parameter(property = "orca.faults.seed", defaultValue = "1")
    long seed = 1;

    @Parameter(property = "orca.faults.servers", defaultValue = "5")
    int servers = 5;

    /** Typed schedules, in place of drawn ones. */
    @Parameter(property = "orca.faults.schedules")
    List<String> schedules = new ArrayList<>();

    /** Any further options of {@code orca faults run}, each as {@code --name=value}. */
    @Parameter
    List<String> options = new ArrayList<>();

    /** For the report and the histories. */
    @Parameter(property = "orca.faults.out", defaultValue = "${project.build.directory}/faults")
    File out = new File("faults");

    /** Follows {@code -DskipTests} unless it is set. */
    @Parameter(property = "orca.faults.skip", defaultValue = "${skipTests}")
    boolean skip;

    @Parameter(defaultValue = "${plugin.artifacts}", readonly = true, required = true)
    List<Artifact> pluginArtifacts = new ArrayList<>();

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skip) {
            getLog().info("The fault campaign is skipped.");
            return;
        }
        Process campaign = null;
        try {
            campaign = new ProcessBuilder(command()).redirectErrorStream(true).start();
            String lastLine = relay(campaign);
            int exitCode = campaign.waitFor();
            if (exitCode == BAD_USAGE) {
                throw new MojoExecutionException("The fault campaign is configured wrongly: " + lastLine);
            }
            if (exitCode != 0) {
                throw new MojoFailureException("The fault campaign did not pass; " + lastLine);
            }
        } catch (IOException e) {
            throw new MojoExecutionException("Cannot run the fault campaign: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("The fault campaign was interrupted", e);
        } finally {
            if (campaign != null) {
                campaign.destroy();
            }
        }
    }

    /** Returns the last line, which names the report or the error. */
    private String relay(Process campaign) throws IOException {
        Thread stopper = new Thread(campaign::destroy);
        Runtime.getRuntime().addShutdownHook(stopper);
        String last = "";
        try (BufferedReader output = campaign.inputReader()) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                getLog().info(line);
                last = line;
            }
        }
        Runtime.getRuntime().removeShutdownHook(stopper);
        return last;
    }

    private List<String> command() {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"));
        command.add(pluginArtifacts.stream()
                .map(artifact -> artifact.getFile().getPath())
                .collect(Collectors.joining(File.pathSeparator)));
        command.addAll(List.of(FaultsCommand.class.getName(), "run"));
        command.addAll(List.of("--mode=" + mode, "--servers=" + servers, "--seed=" + seed, "--out=" + out));
        if (sequences != null) {
            command.add("--sequences=" + sequences);
        }
        checks.forEach(check -> command.add("--check=" + check));
        schedules.forEach(schedule -> command.add("--schedule=" + schedule));
        command.addAll(options);
        return command;
    }
}
