package dev.orca.server.storage;

import dev.orca.cad.Lineage;
import dev.orca.core.Zxids;
import dev.orca.server.storage.change.FolderChange;
import dev.orca.server.storage.change.SetAside;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.Epochs;
import dev.orca.server.storage.folder.Fence;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Empties a server with an operator's consent. Its logs and snapshots stay in the folder, under other names. */
public final class Discard {
    private static final Logger LOG = LoggerFactory.getLogger(Discard.class);

    private Discard() {}

    /** The server must have no role. One that is interrupted starts fenced, and still has the consent. */
    public static void history(Storage storage) throws IOException {
        DataFolder folder = storage.folder();
        LOG.warn(
                "Setting this server's data aside with the operator's consent, as discarded.* in {}",
                folder.versionDirs());
        synchronized (storage) {
            storage.closeFiles();
            new Fence("its data was being discarded", false).raise(folder);
            FolderChange change = new FolderChange(folder).flushedTo(Zxids.NONE);
            for (Path file : folder.dataFiles()) {
                change.setAside(file, SetAside.Reason.DISCARDED);
            }
            change.commit();
            new Epochs(0, 0).store(folder);
            storage.lineage().change(old -> Lineage.NONE);
            storage.lineage().save();
            storage.refusals().clear();
            Fence.lift(folder);
            storage.load();
        }
    }
}
