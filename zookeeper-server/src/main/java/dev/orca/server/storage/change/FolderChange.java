package dev.orca.server.storage.change;

import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.Fence;
import dev.orca.server.storage.folder.SideFile;
import dev.orca.server.storage.folder.SteadyFile;
import dev.orca.server.storage.log.FlushedZxid;
import dev.orca.server.storage.log.Hole;
import dev.orca.server.storage.log.LogFileReader;
import dev.orca.server.storage.log.LogScan;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.zookeeper.server.persistence.Util;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Several changes to logs and snapshots that take effect together, whenever the power fails. New files are staged and
 * forced first. Then the plan is written to a side file, carried out, and removed; a start that finds a plan carries it
 * out again.
 */
public final class FolderChange {
    public static final String FILE_NAME = "change";

    private static final Logger LOG = LoggerFactory.getLogger(FolderChange.class);
    private static final int VERSION = 1;

    /** Carried out in this order. */
    enum Action {
        /** Changes nothing. It notes a file that was there, so that a run of ZooKeeper since can be noticed. */
        FOUND,
        DELETE,
        SET_ASIDE_REPLACED,
        SET_ASIDE_DAMAGED,
        SET_ASIDE_UNCHECKED,
        SET_ASIDE_DISCARDED,
        CUT,
        PUT,
        /** Sets the flushed zxid. Plans on disk hold this name. */
        MARK,
        LIFT_FENCE
    }

    record Step(Action action, String name, long value) {}

    private final DataFolder folder;
    private final List<Step> steps = new ArrayList<>();
    private final long stamp = System.currentTimeMillis();

    public FolderChange(DataFolder folder) {
        this.folder = folder;
    }

    FolderChange delete(Path file) {
        return add(Action.DELETE, DataFolder.nameOf(file), 0);
    }

    public FolderChange setAside(Path file, SetAside.Reason reason) {
        Action action = switch (reason) {
            case REPLACED -> Action.SET_ASIDE_REPLACED;
            case DAMAGED -> Action.SET_ASIDE_DAMAGED;
            case UNCHECKED -> Action.SET_ASIDE_UNCHECKED;
            case DISCARDED -> Action.SET_ASIDE_DISCARDED;
        };
        return add(action, DataFolder.nameOf(file), stamp);
    }

    FolderChange cut(Path file, long length) {
        return add(Action.CUT, DataFolder.nameOf(file), length);
    }

    /** Gives the staged and forced file of this name its place. */
    public FolderChange put(String name) {
        return add(Action.PUT, name, 0);
    }

    /** Sets the flushed zxid, which must not be open. */
    public FolderChange flushedTo(long zxid) {
        return add(Action.MARK, "", zxid);
    }

    public FolderChange liftFence() {
        return add(Action.LIFT_FENCE, "", 0);
    }

    /** Ends the log at a spot, or before its first file if there is none. Later files are deleted. */
    public FolderChange endLogAt(Hole.@Nullable Spot end, long zxid) throws IOException {
        for (Map.Entry<Long, Path> log : folder.logs().entrySet()) {
            Path file = log.getValue();
            if (end != null && file.equals(end.file())) {
                if (Files.size(file) > end.offset()) {
                    cut(file, end.offset());
                }
            } else if (log.getKey() > zxid) {
                delete(file);
            }
        }
        return this;
    }

    private FolderChange add(Action action, String name, long value) {
        steps.add(new Step(action, name, value));
        return this;
    }

    public void commit() throws IOException {
        if (steps.isEmpty()) {
            return;
        }
        writePlan();
        carryOut();
    }

    /** The point of no return. */
    public void writePlan() throws IOException {
        for (Path file : folder.dataFiles()) {
            add(Action.FOUND, DataFolder.nameOf(file), 0);
        }
        steps.sort(Comparator.comparing(Step::action));
        folder.forceEntries();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (Step step : steps) {
            out.writeUTF(step.action().name());
            out.writeUTF(step.name());
            out.writeLong(step.value());
        }
        SideFile.write(planFile(folder), VERSION, bytes.toByteArray());
    }

    /** The plan that a crash interrupted, if any. */
    public static Optional<FolderChange> read(DataFolder folder) throws IOException {
        Optional<byte[]> payload = SideFile.read(planFile(folder), VERSION);
        if (payload.isEmpty()) {
            return Optional.empty();
        }
        FolderChange change = new FolderChange(folder);
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(payload.get()))) {
            while (in.available() > 0) {
                Action action = Action.valueOf(in.readUTF());
                String name = in.readUTF();
                if (name.contains("/") || name.contains("\\")) {
                    throw new IOException("a name with a folder");
                }
                change.add(action, name, in.readLong());
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new SideFile.DamagedException(planFile(folder), "holds a step that this release does not know");
        }
        return Optional.of(change);
    }

    /** Finishes an interrupted change, unless ZooKeeper has written to the folder since. */
    public void resume() throws IOException {
        if (!zooKeeperRanSince()) {
            LOG.info("Finishing a change to {} that was interrupted", folder.dataDir());
            carryOut();
        } else {
            LOG.warn("Dropping an interrupted change to {}: ZooKeeper has run there since", folder.dataDir());
            SideFile.delete(planFile(folder));
        }
    }

    /** A running server may start a log file during a change, but that has a link. */
    private boolean zooKeeperRanSince() throws IOException {
        Set<String> known = steps.stream().map(Step::name).collect(Collectors.toSet());
        for (Path file : folder.dataFiles()) {
            String name = DataFolder.nameOf(file);
            if (!known.contains(name) && (Util.isSnapshotFileName(name) || isZooKeepersLog(file))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isZooKeepersLog(Path file) throws IOException {
        try (LogFileReader reader = new LogFileReader(file, LogScan.FULL_SPEED)) {
            return reader.writtenByZooKeeper();
        }
    }

    private void carryOut() throws IOException {
        for (int i = 0; i < steps.size(); i++) {
            carryOut(i);
        }
        folder.forceEntries();
        SideFile.delete(planFile(folder));
        SetAside.prune(folder);
    }

    public int stepCount() {
        return steps.size();
    }

    /** Each step may be repeated, also after later ones. */
    public void carryOut(int index) throws IOException {
        Step step = steps.get(index);
        Path file = folder.resolve(step.name());
        boolean alreadyPut = step.action() != Action.FOUND
                && steps.contains(new Step(Action.PUT, step.name(), 0))
                && !Files.exists(folder.staged(step.name()));
        if (alreadyPut) {
            return;
        }
        switch (step.action()) {
            case FOUND -> {}
            case DELETE -> Files.deleteIfExists(file);
            case SET_ASIDE_REPLACED -> SetAside.move(file, SetAside.Reason.REPLACED, step.value());
            case SET_ASIDE_DAMAGED -> SetAside.move(file, SetAside.Reason.DAMAGED, step.value());
            case SET_ASIDE_UNCHECKED -> SetAside.move(file, SetAside.Reason.UNCHECKED, step.value());
            case SET_ASIDE_DISCARDED -> SetAside.move(file, SetAside.Reason.DISCARDED, step.value());
            case CUT -> cutNow(file, step.value());
            case PUT -> Files.move(folder.staged(step.name()), file, StandardCopyOption.ATOMIC_MOVE);
            case MARK -> FlushedZxid.write(folder, new FlushedZxid.Reading(step.value(), false));
            case LIFT_FENCE -> Fence.lift(folder);
        }
    }

    private static void cutNow(Path file, long length) throws IOException {
        if (Files.exists(file)) {
            try (SteadyFile open = SteadyFile.edit(file)) {
                open.cut(length);
                open.force(true);
            }
        }
    }

    public static Path planFile(DataFolder folder) {
        return folder.sideDir().resolve(FILE_NAME);
    }
}
