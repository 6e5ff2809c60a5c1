package dev.orca.bench.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a JVM's heap holds after a full collection. A class histogram says so alike for every collector. */
public final class LiveHeap {
    private static final Pattern TOTAL = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

    private LiveHeap() {}

    public static double megabytes(long pid) throws IOException, InterruptedException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        if (!Files.isExecutable(jcmd)) {
            throw new IOException("measuring the heap needs a JDK: " + jcmd + " is missing");
        }
        Process process = new ProcessBuilder(jcmd.toString(), Long.toString(pid), "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES).execute(process::destroy);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        Matcher total = TOTAL.matcher(output);
        if (process.waitFor() != 0 || !total.find()) {
            throw new IOException("jcmd gave no heap size: "
                    + String.join(" ", output.lines().limit(2).toList()));
        }
        return Long.parseLong(total.group(1)) / (double) (1 << 20);
    }
}
