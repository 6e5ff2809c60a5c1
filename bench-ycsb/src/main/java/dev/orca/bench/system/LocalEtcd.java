package dev.orca.bench.system;

import dev.orca.bench.load.Dataset;
import dev.orca.bench.result.Setup;
import dev.orca.bench.store.EtcdStore;
import dev.orca.bench.store.Store;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * etcd members on loopback. A Go program makes its system calls itself, so no agent or preloaded library can delay
 * its fsync. strace can, and with a seccomp filter it stops the process for no other call.
 */
public final class LocalEtcd implements Cluster {
    private static final Duration START_PATIENCE = Duration.ofMinutes(1);
    private static final String HOST = "127.0.0.1";

    private final Dataset dataset;
    private final Path folder;
    private final boolean traced;
    private final List<Integer> clientPorts = new ArrayList<>();
    private final List<Process> processes = new ArrayList<>();

    private LocalEtcd(Dataset dataset, Path folder, boolean traced) {
        this.dataset = dataset;
        this.folder = folder;
        this.traced = traced;
    }

    public static Optional<Path> onPath(String program) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(directory -> !directory.isEmpty())
                .map(directory -> Path.of(directory, program))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    static LocalEtcd start(Path program, Setup.Servers servers, Dataset dataset, Path folder)
            throws IOException, InterruptedException {
        LocalEtcd etcd = new LocalEtcd(dataset, folder, servers.fsyncDelayMs() > 0);
        try {
            etcd.launch(program, servers);
            Wait.until("etcd to serve; see its logs in " + folder, START_PATIENCE, etcd::serves);
            return etcd;
        } catch (IOException | InterruptedException | RuntimeException e) {
            etcd.close();
            throw e;
        }
    }

    @Override
    public Dataset dataset() {
        return dataset;
    }

    @Override
    public Store connect(int index, boolean toLeader) throws IOException, InterruptedException {
        return EtcdStore.connect(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), clientPorts.get(index % clientPorts.size())));
    }

    @Override
    public List<Long> pids() {
        return processes.stream()
                .flatMap(process -> traced ? process.children() : Stream.of(process.toHandle()))
                .map(ProcessHandle::pid)
                .toList();
    }

    @Override
    public String description() {
        return "processes " + pids() + " in " + folder;
    }

    @Override
    public void checkAlive() throws IOException {
        if (!processes.stream().allMatch(Process::isAlive)) {
            throw new IOException("etcd exited; see its logs in " + folder);
        }
    }

    @Override
    public void close() throws IOException {
        for (Process process : processes) {
            List<ProcessHandle> members = process.children().toList();
            members.forEach(ProcessHandle::destroyForcibly);
            if (members.isEmpty()) {
                process.destroyForcibly();
            }
        }
        // strace ends with its child.
        processes.forEach(process -> process.onExit().join());
        for (int member = 0; member < processes.size(); member++) {
            Folders.delete(folder.resolve("m" + member));
        }
    }

    private void launch(Path program, Setup.Servers servers) throws IOException {
        Files.createDirectories(folder);
        int count = servers.count();
        List<Integer> ports = freePorts(2 * count);
        String peers = IntStream.range(0, count)
                .mapToObj(member -> "m" + member + "=" + url(ports.get(count + member)))
                .collect(Collectors.joining(","));
        for (int member = 0; member < count - servers.down(); member++) {
            List<String> command = new ArrayList<>();
            if (traced) {
                command.addAll(List.of("strace", "-f", "-qq", "--seccomp-bpf", "-o", "/dev/null"));
                command.addAll(List.of("-e", "trace=fsync,fdatasync", "-e", "signal=none", "-e"));
                command.add("inject=fsync,fdatasync:delay_exit=" + 1000 * servers.fsyncDelayMs());
            }
            command.addAll(List.of(
                    program.toString(),
                    "--name=m" + member,
                    "--data-dir=" + folder.resolve("m" + member),
                    "--listen-client-urls=" + url(ports.get(member)),
                    "--advertise-client-urls=" + url(ports.get(member)),
                    "--listen-peer-urls=" + url(ports.get(count + member)),
                    "--initial-advertise-peer-urls=" + url(ports.get(count + member)),
                    "--initial-cluster=" + peers,
                    "--quota-backend-bytes=" + (8L << 30),
                    "--log-level=error"));
            ProcessBuilder builder = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("m" + member + ".log").toFile());
            // etcd takes such variables as flags.
            builder.environment().keySet().removeIf(name -> name.startsWith("ETCD_"));
            processes.add(builder.start());
            clientPorts.add(ports.get(member));
        }
    }

    private boolean serves() throws IOException, InterruptedException {
        checkAlive();
        for (int member = 0; member < clientPorts.size(); member++) {
            try (Store store = connect(member, false)) {
                if (!Store.await(store::catchUp).status().isOk()) {
                    return false;
                }
            } catch (IOException notListeningYet) {
                return false;
            }
        }
        return true;
    }

    private static String url(int port) {
        return "http://" + HOST + ":" + port;
    }

    private static List<Integer> freePorts(int count) throws IOException {
        List<ServerSocket> sockets = new ArrayList<>();
        try {
            while (sockets.size() < count) {
                sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
            }
            return sockets.stream().map(ServerSocket::getLocalPort).toList();
        } finally {
            for (ServerSocket socket : sockets) {
                socket.close();
            }
        }
    }
}
