package dev.orca.server.recovery;

import dev.orca.cad.Roster;
import dev.orca.core.wire.Control;
import dev.orca.server.storage.folder.SideFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This server's copy of the roster. Any thread may use it. */
public final class RosterFile {
    private static final Logger LOG = LoggerFactory.getLogger(RosterFile.class);
    private static final String NAME = "roster";
    private static final int VERSION = 1;

    private final Path file;
    private volatile Roster current;
    private Roster saved;

    public RosterFile(Path sideDir) {
        this.file = sideDir.resolve(NAME);
        this.saved = load(sideDir);
        this.current = saved;
    }

    public Roster get() {
        return current;
    }

    /** Takes effect at once, and is on disk after the next {@link #save}. */
    public void set(Roster roster) {
        current = roster;
    }

    public synchronized void save() throws IOException {
        Roster roster = current;
        if (!roster.equals(saved)) {
            SideFile.write(file, VERSION, Control.encode(roster));
            saved = roster;
        }
    }

    static Roster read(Path sideDir) throws IOException {
        Optional<byte[]> bytes = SideFile.read(sideDir.resolve(NAME), VERSION);
        return bytes.isPresent() ? Control.roster(bytes.get()) : Roster.EMPTY;
    }

    private static Roster load(Path sideDir) {
        try {
            return read(sideDir);
        } catch (IOException e) {
            LOG.warn("Starting with an empty roster, to be filled from the other servers: {}", e.getMessage());
            return Roster.EMPTY;
        }
    }
}
