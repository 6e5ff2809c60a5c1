package dev.orca.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The entry point. The agent's argument is the server's folder, which holds its {@link ControlFile}. While it keeps a
 * {@link DurableImage}, each byte on the standard input asks it to force every file.
 */
public final class FaultAgent {
    /** {@link OpenFiles} reads their private fields. */
    static final List<String> OPENED_PACKAGES = List.of("java.io", "sun.nio.ch");

    // Rewritten call sites can reach only statics. All are set once, before the server's main method runs.
    private static @Nullable ControlFile control;
    private static @Nullable Path disk;
    private static @Nullable DurableImage image;

    private FaultAgent() {}

    public static void premain(String serverFolder, Instrumentation instrumentation) throws IOException {
        Set<Module> agent = Set.of(FaultAgent.class.getModule());
        Map<String, Set<Module>> opens = new HashMap<>();
        OPENED_PACKAGES.forEach(name -> opens.put(name, agent));
        instrumentation.redefineModule(Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
        install(Path.of(serverFolder));
        instrumentation.addTransformer(new CallSiteRewriter(control()::has, false));
    }

    static void install(Path serverFolder) throws IOException {
        ControlFile opened = ControlFile.open(serverFolder);
        control = opened;
        disk = DurableImage.disk(serverFolder);
        if (opened.has(Hook.DURABLE_IMAGE)) {
            DurableImage durable = DurableImage.open(serverFolder);
            image = durable;
            Thread syncer = new Thread(() -> syncOnRequest(durable, opened), "fault-agent-sync");
            syncer.setDaemon(true);
            syncer.start();
        }
    }

    private static void syncOnRequest(DurableImage durable, ControlFile requests) {
        try {
            while (System.in.read() >= 0) {
                durable.forceAll();
                requests.countSync();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ControlFile control() {
        return Objects.requireNonNull(control, "the agent is not installed");
    }

    static Path disk() {
        return Objects.requireNonNull(disk, "the agent is not installed");
    }

    static @Nullable DurableImage image() {
        return image;
    }
}
