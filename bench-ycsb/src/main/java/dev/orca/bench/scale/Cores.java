package dev.orca.bench.scale;

import dev.orca.bench.system.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps the voters on one half of the processors and the emulator on the other, or each would measure the other's load. */
final class Cores implements AutoCloseable {
    private final List<Integer> all;

    Cores() throws IOException {
        all = Procfs.status(ProcessHandle.current().pid(), "Cpus_allowed_list").stream()
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .map(range -> range.split("-", -1))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
        if (all.size() < 2) {
            throw new IOException("the voters and the emulator need a processor each, and there is only one");
        }
    }

    List<Integer> voters() {
        return all.subList(0, all.size() / 2);
    }

    List<Integer> emulator() {
        return all.subList(all.size() / 2, all.size());
    }

    /** All of its threads, and so those that they start. */
    static void pin(long pid, List<Integer> cores) throws IOException, InterruptedException {
        String list = cores.stream().map(String::valueOf).collect(Collectors.joining(","));
        ProcessBuilder taskset = new ProcessBuilder(
                        "taskset", "--all-tasks", "--pid", "--cpu-list", list, Long.toString(pid))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        // It gives up at a thread that has just ended.
        Wait.until(
                "taskset to pin process " + pid,
                Duration.ofSeconds(10),
                () -> taskset.start().waitFor() == 0);
    }

    void pinEmulator() throws IOException, InterruptedException {
        pin(ProcessHandle.current().pid(), emulator());
    }

    /** Gives this process all its processors back. */
    @Override
    public void close() throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            pin(ProcessHandle.current().pid(), all);
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
