package dev.orca.bench.storage;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Nanoseconds of CPU that a server has used, by job. They come from Linux's scheduler, since the usual hundredths of a
 * second would round most of these threads down to nothing.
 *
 * @param all without the JIT compilers, which would flatter the shares
 * @param chores comparing digests, forcing the flushed zxid, and the election connections that carry the questions
 */
record ThreadTimes(long all, long scrub, long chores) {
    static final ThreadTimes NONE = new ThreadTimes(0, 0, 0);

    private static final List<String> CHORES =
            List.of("orca-digests", "orca-lend", "orca-zxids", "orca-repair", "SendWorker", "RecvWorker");

    static ThreadTimes of(long pid) throws IOException {
        long compilers = 0;
        long scrub = 0;
        long chores = 0;
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads) {
                String name = read(thread, "comm");
                compilers += name.contains("CompilerThre") ? nanosOf(thread) : 0;
                scrub += name.startsWith("orca-scrub") ? nanosOf(thread) : 0;
                chores += CHORES.stream().anyMatch(name::startsWith) ? nanosOf(thread) : 0;
            }
        }
        long process = ProcessHandle.of(pid)
                .flatMap(handle -> handle.info().totalCpuDuration())
                .filter(used -> !read(Path.of("/proc/" + pid), "schedstat").isEmpty())
                .orElseThrow(() -> new IOException("this system does not tell the CPU time of threads"))
                .toNanos();
        return new ThreadTimes(process - compilers, scrub, chores);
    }

    private static long nanosOf(Path thread) {
        String fields = read(thread, "schedstat");
        return fields.isEmpty() ? 0 : Long.parseLong(fields.substring(0, fields.indexOf(' ')));
    }

    private static String read(Path thread, String file) {
        try {
            return Files.readString(thread.resolve(file), StandardCharsets.ISO_8859_1);
        } catch (IOException threadEnded) {
            return "";
        }
    }

    ThreadTimes plus(ThreadTimes other) {
        return new ThreadTimes(all + other.all, scrub + other.scrub, chores + other.chores);
    }

    ThreadTimes minus(ThreadTimes earlier) {
        return new ThreadTimes(all - earlier.all, scrub - earlier.scrub, chores - earlier.chores);
    }
}
