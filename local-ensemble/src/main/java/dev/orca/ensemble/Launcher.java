package dev.orca.ensemble;

import dev.orca.agent.FaultAgent;
import dev.orca.agent.RewrittenClasses;
import dev.orca.agent.log.PlainLogProvider;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/** Puts together the command lines of an ensemble's servers. */
final class Launcher {
    private static final String MAIN_CLASS = "org.apache.zookeeper.server.quorum.QuorumPeerMain";
    private static final String AGENT_JAR = "agent.jar";
    private static final String LOG_CONFIG_OPTION = "-Dlog4j2.configurationFile=";
    private static final List<String> FAST_JVM = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:CompileThresholdScaling=4",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xms64m",
            "-Xmx256m",
            "-Xlog:cds*=off");

    /** Newer JVMs warn when Netty or Snappy loads a native library or uses Unsafe, and older ones reject the flag. */
    private static final List<String> LIBRARY_ACCESS = Runtime.version().feature() >= 24
            ? List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")
            : List.of();

    /** By name, since Maven hides SLF4J 2 from a plugin. */
    private static final String PLAIN_LOGGER = "-Dslf4j.provider=dev.orca.agent.log.PlainLogProvider";

    private final JvmPreset preset;
    private final String logLevel;
    private final boolean withAgent;
    private final Path logConfig;

    Launcher(Path ensembleFolder, JvmPreset preset, String logLevel, boolean withAgent) throws IOException {
        this.preset = preset;
        this.logLevel = logLevel;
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

    static List<Path> classPath(Flavor flavor) throws IOException {
        return UpstreamVersion.align(ClassPaths.of(flavor));
    }

    /** The command must run in the server's folder. */
    List<String> command(Flavor flavor, List<String> jvmOptions, Path configFile) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(LIBRARY_ACCESS);
        List<Path> plain = classPath(flavor);
        Optional<List<Path>> rewritten = preset == JvmPreset.FAST_START && withAgent
                ? ClassArchives.withRewrittenClasses(plain)
                : Optional.empty();
        List<Path> classPath = rewritten.orElse(plain);
        if (preset == JvmPreset.FAST_START) {
            command.addAll(fastStartOptions(classPath, jvmOptions));
        }
        if (rewritten.isPresent()) {
            command.addAll(RewrittenClasses.jvmOptions());
        } else if (withAgent) {
            // Relative, because the option cannot carry a path with an equals sign.
            command.add("-javaagent:../" + AGENT_JAR + "=.");
        }
        command.add(LOG_CONFIG_OPTION + logConfig.toUri());
        command.add("-Dlog4j2.simplelogLevel=" + logLevel);
        command.addAll(jvmOptions);
        command.add("-cp");
        command.add(classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
        if (rewritten.isPresent()) {
            command.addAll(List.of(RewrittenClasses.class.getName(), "."));
        }
        command.add(MAIN_CLASS);
        command.add(configFile.toString());
        return command;
    }

    private List<String> fastStartOptions(List<Path> classPath, List<String> jvmOptions) {
        List<String> options = new ArrayList<>(FAST_JVM);
        if (jvmOptions.stream().noneMatch(option -> option.startsWith(ClassArchives.WRITE_OPTION))) {
            ClassArchives.find(classPath).ifPresent(archive -> options.add("-XX:SharedArchiveFile=" + archive));
        }
        if (jvmOptions.stream().noneMatch(option -> option.startsWith(LOG_CONFIG_OPTION))) {
            options.addAll(List.of(PLAIN_LOGGER, "-Dslf4j.internal.verbosity=WARN"));
            options.add("-D" + PlainLogProvider.LEVEL + "=" + logLevel);
        }
        return options;
    }
}
