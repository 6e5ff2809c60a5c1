package dev.orca.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A shell that sends signals for us, and kills our servers and removes our mounts when this JVM ends, even by SIGKILL.
 * A thread inside each server could not do that, since a paused server runs no threads.
 */
final class Guardian implements AutoCloseable {
    private static final Path SETSID = Path.of("/usr/bin/setsid");

    private final Process shell;
    private boolean closed; // guarded by this

    Guardian() throws IOException {
        List<String> command = new ArrayList<>();
        if (Files.isExecutable(SETSID)) {
            // In a session of its own it outlives a signal to our whole process group.
            command.add(SETSID.toString());
        }
        command.addAll(List.of("/bin/sh", "-c", Resources.text("guardian.sh"), "orca-guardian"));
        shell = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** The command runs only once the guardian knows its process, so there is no moment at which it could be lost. */
    @SuppressWarnings("FutureReturnValueIgnored")
    Process start(List<String> command, Path folder, Path output) throws IOException {
        List<String> gated = new ArrayList<>(List.of("/bin/sh", "-c", "read -r go && exec \"$@\"", "orca-server"));
        gated.addAll(command);
        Process process = new ProcessBuilder(gated)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()))
                .start();
        OutputStream gate = process.getOutputStream();
        if (!send("watch " + process.pid())) {
            gate.close();
            throw new IOException("the ensemble is closed");
        }
        process.onExit().thenRun(() -> send("forget " + process.pid()));
        gate.write('\n');
        gate.flush();
        return process;
    }

    /** Sends a signal, such as {@code STOP}, to all of them within microseconds. */
    void signal(String name, Collection<Process> processes) {
        String pids = processes.stream()
                .filter(Process::isAlive)
                .map(process -> Long.toString(process.pid()))
                .collect(Collectors.joining(" "));
        if (!pids.isEmpty()) {
            send("signal -" + name + " " + pids);
        }
    }

    void unmountAtExit(Path folder) {
        send("mounted " + folder);
    }

    private synchronized boolean send(String line) {
        if (closed) {
            return false;
        }
        try {
            shell.getOutputStream().write((line + "\n").getBytes(UTF_8));
            shell.getOutputStream().flush();
            if (shell.getInputStream().read() < 0) {
                throw new IOException("it has exited");
            }
            return true;
        } catch (IOException e) {
            throw EnsembleException.cannot("reach the shell that guards the servers", e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        shell.getOutputStream().close();
        Waiting.forExit(shell);
    }
}
