package dev.orca.ensemble;

import dev.orca.agent.FaultAgent;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/** Puts together the command lines of an ensemble's servers. */
final class Launcher {
    private static final String MAIN_CLASS = "org.apache.zookeeper.server.quorum.QuorumPeerMain";
    private static final String AGENT_JAR = "agent.jar";

    private final JvmPreset preset;
    private final boolean withAgent;
    private final Path logConfig;

    Launcher(Path ensembleFolder, JvmPreset preset, boolean withAgent) throws IOException {
        this.preset = preset;
        this.withAgent = withAgent;
        logConfig = Files.writeString(ensembleFolder.resolve("log4j2.properties"), Resources.text("log4j2.properties"));
        if (withAgent) {
            writeAgentJar(ensembleFolder.resolve(AGENT_JAR));
        }
    }

    /** A manifest is enough, since the agent's classes are on the class path, where they may be in a plain folder. */
    private static void writeAgentJar(Path jar) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", FaultAgent.class.getName());
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    }

    /** The command must run in the server's folder. */
    List<String> command(Flavor flavor, List<String> jvmOptions, Path configFile) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(preset.options());
        if (withAgent) {
            // Relative, because the option cannot carry a path with an equals sign.
            command.add("-javaagent:../" + AGENT_JAR + "=.");
        }
        command.add("-Dlog4j2.configurationFile=" + logConfig.toUri());
        command.addAll(jvmOptions);
        command.add("-cp");
        command.add(ClassPaths.of(flavor).stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
        command.add(MAIN_CLASS);
        command.add(configFile.toString());
        return command;
    }
}
