package dev.orca.simulator.server;

import dev.orca.server.replica.Tenure;
import dev.orca.simulator.machine.Endpoint;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The peer's thread and the acceptor of a leader. */
final class Leadership implements Duty {
    private final RunningServer server;
    private @Nullable Tenure tenure;

    Leadership(RunningServer server) {
        this.server = server;
    }

    @Override
    public void begin() throws IOException, InterruptedException {
        tenure = server.peer().startLeading();
        server.watch(tenure);
    }

    @Override
    public void work() throws IOException, InterruptedException {
        if (tenure != null && !tenure.work(0)) {
            throw new EOFException("the role has ended");
        }
    }

    boolean listens() {
        return tenure != null;
    }

    /** The acceptor takes the connection when its first bytes come. */
    void accept(Endpoint socket) {
        socket.onReadable(() -> {
            socket.onReadable(() -> {});
            if (tenure == null) {
                socket.close();
                return;
            }
            try {
                server.peer().accept(new QuorumSocket(server, socket, false));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Override
    public void end() {
        tenure = null;
        server.peer().stopLeading();
    }
}
