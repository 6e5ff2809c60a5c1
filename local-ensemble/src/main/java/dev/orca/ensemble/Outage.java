package dev.orca.ensemble;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The ways to take servers down, several at a time. Each returns once the processes are gone. */
final class Outage {
    private static final Duration FREEZE_LIMIT = Duration.ofSeconds(2);

    private Outage() {}

    static void stop(Collection<Server> servers, Site site) {
        Map<Server, Process> processes = processes(servers);
        site.guardian().signal("TERM", processes.values());
        site.guardian().signal("CONT", processes.values());
        long deadlineNanos = System.nanoTime() + site.timeout().toNanos();
        List<Server> stuck = processes.entrySet().stream()
                .filter(entry ->
                        !Waiting.forExit(entry.getValue(), Duration.ofNanos(deadlineNanos - System.nanoTime())))
                .map(Map.Entry::getKey)
                .toList();
        reap(processes);
        if (!stuck.isEmpty()) {
            throw new EnsembleException(
                    stuck + " ignored SIGTERM for " + site.timeout().toSeconds() + " s, so were killed");
        }
    }

    static void kill(Collection<Server> servers, Duration gap, Site site) {
        Map<Server, Process> processes = processes(servers);
        if (gap.isZero()) {
            // Freeze first, or the last to die would see the sockets of the first close, and flush.
            site.guardian().signal("STOP", processes.values());
            processes.values().forEach(Outage::awaitFrozen);
        } else {
            Duration wait = Duration.ZERO;
            for (Process process : processes.values()) {
                Waiting.sleep(wait);
                process.toHandle().destroyForcibly();
                wait = gap;
            }
        }
        reap(processes);
    }

    static void powerCut(Collection<Server> servers, Duration gap, Site site) {
        servers.forEach(server -> server.disk().volume());
        kill(servers, gap, site);
        servers.forEach(server -> server.disk().losePower());
    }

    private static void reap(Map<Server, Process> processes) {
        processes.values().forEach(process -> process.toHandle().destroyForcibly());
        processes.forEach((server, process) -> {
            Waiting.forExit(process);
            server.ended(process);
        });
    }

    private static Map<Server, Process> processes(Collection<Server> servers) {
        Map<Server, Process> processes = new LinkedHashMap<>();
        for (Server server : servers) {
            Process process = server.process();
            if (process != null) {
                processes.put(server, process);
            }
        }
        return processes;
    }

    /** SIGSTOP reaches the other threads only once one thread has been scheduled to take it. */
    static void awaitFrozen(Process process) {
        long startNanos = System.nanoTime();
        while (hasRunningThread(process) && System.nanoTime() - startNanos < FREEZE_LIMIT.toNanos()) {
            Waiting.sleep(Duration.ofMillis(1));
        }
    }

    private static boolean hasRunningThread(Process process) {
        try (Stream<Path> threads = Files.list(Path.of("/proc", Long.toString(process.pid()), "task"))) {
            for (Path thread : threads.toList()) {
                String stat = Files.readString(thread.resolve("stat"));
                if ("RS".indexOf(stat.charAt(stat.lastIndexOf(')') + 2)) >= 0) {
                    return true;
                }
            }
            return false;
        } catch (IOException goneOrNotLinux) {
            return false;
        }
    }
}
