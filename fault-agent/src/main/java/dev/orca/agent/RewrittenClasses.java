package dev.orca.agent;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * The agent's work, done ahead of time. A JVM with an agent reads each class from its jar even if it has an archive of
 * them, which adds half to the start of a server. A jar of the few rewritten classes, first on the class path, adds
 * nothing. It has every hook, and those that the control file does not ask for only pass calls on.
 */
public final class RewrittenClasses {
    /** The JVM skips a missing jar in silence, and the server would then run with no faults. */
    private static final String MARK = "dev/orca/agent/rewritten";

    private static final String SUFFIX = ".class";

    private RewrittenClasses() {}

    /** Takes the server's folder, its main class and that class's arguments. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        if (ClassLoader.getSystemResource(MARK) == null) {
            throw new IOException("the jar of rewritten classes is not on the class path");
        }
        FaultAgent.install(Path.of(args[0]));
        Object serverArgs = Arrays.copyOfRange(args, 2, args.length);
        Class.forName(args[1]).getMethod("main", String[].class).invoke(null, serverArgs);
    }

    /** The options that a JVM needs to run {@link #main}. */
    public static List<String> jvmOptions() {
        return FaultAgent.OPENED_PACKAGES.stream()
                .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
                .toList();
    }

    /** Writes a jar of those classes of the given jars that call a hooked method. */
    public static void write(List<Path> jars, Path target) throws IOException {
        CallSiteRewriter rewriter = new CallSiteRewriter(EnumSet.allOf(Hook.class)::contains, true);
        Set<String> seen = new HashSet<>();
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(target))) {
            out.putNextEntry(new ZipEntry(MARK));
            for (Path jar : jars) {
                try (ZipFile in = new ZipFile(jar.toFile())) {
                    for (ZipEntry entry : in.stream().toList()) {
                        String name = entry.getName();
                        // As on a class path, the first jar with a class hides the others.
                        if (name.endsWith(SUFFIX) && CallSiteRewriter.belongsToServer(name) && seen.add(name)) {
                            copyIfRewritten(in, entry, rewriter, out);
                        }
                    }
                }
            }
        }
    }

    private static void copyIfRewritten(ZipFile in, ZipEntry entry, CallSiteRewriter rewriter, ZipOutputStream out)
            throws IOException {
        try (InputStream original = in.getInputStream(entry)) {
            byte[] rewritten = rewriter.rewriteIfHooked(original.readAllBytes());
            if (rewritten != null) {
                out.putNextEntry(new ZipEntry(entry.getName()));
                out.write(rewritten);
            }
        }
    }
}
