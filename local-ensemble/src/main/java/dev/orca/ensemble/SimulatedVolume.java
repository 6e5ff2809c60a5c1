package dev.orca.ensemble;

import dev.orca.agent.ControlFile;
import dev.orca.agent.DurableImage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A plain folder, of which the agent keeps a {@link DurableImage}. */
record SimulatedVolume(Path serverFolder, ControlFile control, Duration timeout) implements Volume {
    @Override
    public synchronized void syncAll(@Nullable Process server) throws IOException {
        if (server != null && server.isAlive()) {
            long before = control.syncsDone();
            server.getOutputStream().write('\n');
            server.getOutputStream().flush();
            Waiting.until(
                    timeout,
                    () -> control.syncsDone() != before || !server.isAlive(),
                    () -> "the server in " + serverFolder + " has not synced its disk");
            if (control.syncsDone() != before) {
                return;
            }
        }
        DurableImage.reset(serverFolder);
    }

    @Override
    public synchronized void discardUnsynced() throws IOException {
        DurableImage.restore(serverFolder);
    }
}
