package dev.orca.server.storage.verify;

import dev.orca.cad.Lineage;
import dev.orca.core.Zxids;
import dev.orca.server.storage.change.FolderChange;
import dev.orca.server.storage.change.SetAside;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.Epochs;
import dev.orca.server.storage.folder.LineageFiles;
import dev.orca.server.storage.folder.Refusals;
import dev.orca.server.storage.folder.SideFile;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.log.LogScan;
import dev.orca.server.storage.snapshot.SnapshotEnds;
import dev.orca.server.storage.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Inspects a server's folders and says what a start would make of them. It changes nothing. */
public final class DataFolderCheck {
    /** What to tell the operator, and whether any of it is damage. */
    public record Report(List<String> lines, boolean damaged) {}

    private final DataFolder folder;
    private final List<String> lines = new ArrayList<>();
    private final Set<String> findings = new LinkedHashSet<>();

    private DataFolderCheck(DataFolder folder) {
        this.folder = folder;
    }

    /**
     * Reads every snapshot, and the log from the oldest of them on.
     *
     * @param dataLogDir the same as {@code dataDir}, unless zoo.cfg names another
     * @throws IllegalArgumentException if neither folder has been a server's
     */
    public static Report inspect(Path dataDir, Path dataLogDir) throws IOException {
        DataFolder folder = DataFolder.asFound(dataDir, dataLogDir);
        if (Stream.of(folder.snapDir(), folder.logDir(), folder.sideDir()).noneMatch(Files::isDirectory)
                && !Files.exists(dataDir.resolve("myid"))) {
            throw new IllegalArgumentException(dataDir + " is not a dataDir: it holds neither version-2 nor myid");
        }
        return new DataFolderCheck(folder).run();
    }

    private Report run() throws IOException {
        if (folder.dataFiles().isEmpty() && !Epochs.filesExist(folder)) {
            return new Report(
                    List.of("empty: this server takes its data from a leader, or starts a new ensemble"), false);
        }
        if (Files.exists(FolderChange.planFile(folder))) {
            return new Report(
                    List.of("interrupted: files were being replaced; start the server, which finishes that first"),
                    true);
        }
        Assessment found = Assessment.of(folder);
        describe(found);
        findings.addAll(found.flaws());
        if (found.fence() != null) {
            findings.add(found.fence().reason());
        }
        found.holes().forEach(hole -> findings.add(hole.describe()));
        checkOlderFiles(found);
        describeLineage();
        findings.forEach(finding -> lines.add("damage: " + finding));
        Optional<String> refusal = new Refusals(folder).onRecord();
        lines.add(
                refusal.map(why -> "fenced: " + why + ". " + Refusals.WAYS_OUT).orElseGet(() -> verdict(found)));
        return new Report(List.copyOf(lines), !findings.isEmpty() || refusal.isPresent());
    }

    private void describeLineage() throws IOException {
        LineageFiles.Reading reading = new LineageFiles(folder).read();
        Lineage lineage = reading.lineage();
        findings.addAll(reading.flaws());
        if (lineage.id().exists()) {
            lines.add("ensemble: " + lineage.id().name() + (lineage.id().bound() ? "" : " (provisional)"));
        }
        if (lineage.durable() != 0) {
            lines.add("known to be durable: up to " + Zxids.hex(lineage.durable()));
        }
        if (!Files.exists(folder.sideDir()) && LogScan.orcaWroteLast(folder)) {
            findings.add(
                    folder.sideDir() + " is missing beside logs that Orca wrote; the server will start as recovering");
        }
    }

    private void describe(Assessment found) throws IOException {
        SnapshotFile base = found.base();
        lines.add("snapshots: " + folder.snapshots().size() + " in " + folder.snapDir()
                + (base == null ? "" : "; a start loads " + base.path().getFileName()));
        lines.add("logs: " + folder.logs().size() + " in " + folder.logDir()
                + (folder.logs().isEmpty() ? " (if zoo.cfg sets dataLogDir, name that folder too)" : ""));
        lines.add("last zxid: " + Zxids.hex(found.lastZxid()));
        lines.add("epochs: current " + found.epochs().current() + ", accepted "
                + found.epochs().accepted());
        for (Path dir : folder.versionDirs()) {
            SetAside.list(dir).forEach(file -> lines.add("set aside earlier: " + file));
        }
    }

    private void checkOlderFiles(Assessment found) throws IOException {
        try {
            SnapshotEnds.read(folder);
        } catch (SideFile.DamagedException e) {
            findings.add(String.valueOf(e.getMessage()));
        }
        long base = found.base() == null ? 0 : found.base().zxid();
        NavigableMap<Long, Path> older = folder.snapshots().headMap(base, false);
        for (Map.Entry<Long, Path> entry : older.entrySet()) {
            if (SnapshotFile.verify(entry.getValue(), entry.getKey(), LogScan.FULL_SPEED)
                    .isEmpty()) {
                findings.add(entry.getValue() + " fails its checksum");
            }
        }
        long oldest = older.isEmpty() ? base : older.firstKey();
        for (Hole hole : LogCheck.findHoles(folder, oldest, found.lastZxid(), base, LogScan.FULL_SPEED)) {
            if (found.holes().stream().noneMatch(known -> known.anchor() == hole.anchor())) {
                findings.add(hole.describe());
            }
        }
    }

    private String verdict(Assessment found) {
        if (!found.whole()) {
            return "fenced: this server will neither vote nor serve until other servers have repaired it";
        }
        return findings.isEmpty()
                ? "whole: no damage"
                : "whole: this server starts with all its data despite the damage";
    }
}
