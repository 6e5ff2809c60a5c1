package dev.orca.cli;

import dev.orca.saucr.Standing.Found;
import dev.orca.server.config.ZooCfg;
import dev.orca.server.recovery.MarkerFile;
import dev.orca.server.recovery.StandingFiles;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.Refusals;
import dev.orca.server.storage.verify.DataFolderCheck;
import dev.orca.server.storage.verify.DataFolderCheck.Report;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where one server keeps its data, and what can be learnt from there without the server. */
record DataFolders(Path dataDir, Path dataLogDir) {
    static DataFolders of(ZooCfg config) {
        return new DataFolders(
                config.getDataDir().toPath(), config.getDataLogDir().toPath());
    }

    boolean markerIsClear() {
        return MarkerFile.inspect(dataDir) instanceof Found.Clear;
    }

    /** Why its server last refused a leader, unless it has had one since. */
    Optional<String> refusal() throws IOException {
        return Refusals.inspect(dataDir);
    }

    /** Storage's report, after what there is to say of the marker and the roster. */
    Report inspect() throws IOException {
        Report storage;
        try {
            storage = DataFolderCheck.inspect(dataDir, dataLogDir);
        } catch (AccessDeniedException e) {
            throw new Failure(e.getFile() + ": permission denied; run this as the server's user");
        }
        List<String> lines = new ArrayList<>();
        if (DataFolder.asFound(dataDir, dataLogDir).witness()) {
            lines.add("witness: this folder holds recent log records and no tree; its snapshots are empty");
        }
        if (MarkerFile.inspect(dataDir) instanceof Found.Set) {
            lines.add("marker: set; the server is running, or was acknowledging from memory when it ended");
        }
        List<String> flaws = StandingFiles.flaws(dataDir);
        flaws.forEach(flaw -> lines.add("damage: " + flaw));
        lines.addAll(storage.lines());
        return new Report(lines, storage.damaged() || !flaws.isEmpty());
    }
}
