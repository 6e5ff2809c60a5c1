package dev.orca.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The archive, unpacked below a folder with a space in its name, and a user who runs things from it. */
final class Install implements AutoCloseable {
    private static final int LOWEST_PORT = 3000;
    private static final int HIGHEST_PORT = 9900;

    final Path work;
    final Path home;
    final Map<String, String> environment = new HashMap<>();
    private final List<Running> started = new ArrayList<>();

    Install(Path temp) throws Exception {
        work = Files.createDirectory(temp.resolve("my work"));
        Path parent = Files.createDirectory(work.resolve("opt dir"));
        run("tar", "-xzf", System.getProperty("archive"), "-C", parent).assertExit(0);
        try (Stream<Path> top = Files.list(parent)) {
            List<Path> folders = top.toList();
            assertThat(folders).hasSize(1);
            home = folders.get(0);
        }
        environment.put("HOME", work.toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("JVMFLAGS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    }

    Path bin(String script) {
        return home.resolve("bin").resolve(script);
    }

    Running start(Object... command) throws IOException {
        Path output = Files.createTempFile(work, "output", ".txt");
        ProcessBuilder builder = new ProcessBuilder(
                        Arrays.stream(command).map(Object::toString).toList())
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        builder.environment().putAll(environment);
        Running running = new Running(builder.start(), output);
        running.process().getOutputStream().close();
        started.add(running);
        return running;
    }

    Running run(Object... command) throws Exception {
        return start(command).awaitExit();
    }

    Running orca(Object... args) throws Exception {
        return startOrca(args).awaitExit();
    }

    Running startOrca(Object... args) throws IOException {
        return start(Stream.concat(Stream.of(bin("orca")), Stream.of(args)).toArray());
    }

    /** The first of some consecutive free ports, below those that the system gives to outgoing connections. */
    static int freePorts(int count) {
        return ThreadLocalRandom.current()
                .ints(1000, LOWEST_PORT, HIGHEST_PORT)
                .filter(first -> IntStream.range(first, first + count).allMatch(Install::isFree))
                .findFirst()
                .orElseThrow();
    }

    static boolean isFree(int port) {
        try (ServerSocket probe = listenOn(port)) {
            return probe.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    static ServerSocket listenOn(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }

    @Override
    public void close() {
        for (Running running : started) {
            running.process().descendants().forEach(ProcessHandle::destroyForcibly);
            running.process().destroyForcibly().onExit().join();
        }
    }
}
