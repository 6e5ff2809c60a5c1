package dev.orca.agent;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The entry point. The agent's argument is the server's folder, which holds its {@link ControlFile}. While it keeps a
 * {@link DurableImage}, each byte on the standard input asks it to force every file.
 */
public final class FaultAgent {
    // Rewritten call sites can reach only statics. Both are set once, before the server's main method runs.
    private static @Nullable ControlFile control;
    private static @Nullable DurableImage image;

    private FaultAgent() {}

    public static void premain(String serverFolder, Instrumentation instrumentation) throws IOException {
        ControlFile opened = ControlFile.open(Path.of(serverFolder));
        control = opened;
        if (opened.has(Hook.DURABLE_IMAGE)) {
            Set<Module> agent = Set.of(FaultAgent.class.getModule());
            Map<String, Set<Module>> opens = Map.of("java.io", agent, "sun.nio.ch", agent);
            instrumentation.redefineModule(Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
            DurableImage durable = DurableImage.open(Path.of(serverFolder));
            image = durable;
            Thread syncer = new Thread(() -> syncOnRequest(durable, opened), "fault-agent-sync");
            syncer.setDaemon(true);
            syncer.start();
        }
        instrumentation.addTransformer(new CallSiteRewriter(opened));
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

    static @Nullable DurableImage image() {
        return image;
    }
}
