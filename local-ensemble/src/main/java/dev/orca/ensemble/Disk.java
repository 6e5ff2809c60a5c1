package dev.orca.ensemble;

import dev.orca.agent.ControlFile;
import dev.orca.agent.DurableImage;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One server's disk. A fault takes effect at once, and lasts across restarts until it is changed. */
public final class Disk {
    private final ServerFiles files;
    private final ControlFile control;
    private final Set<Fault> allowed;
    private final @Nullable Volume volume;
    private final Supplier<@Nullable Process> server;

    Disk(
            ServerFiles files,
            ControlFile control,
            Set<Fault> allowed,
            @Nullable Volume volume,
            Supplier<@Nullable Process> server) {
        this.files = files;
        this.control = control;
        this.allowed = allowed;
        this.volume = volume;
        this.server = server;
    }

    /** Makes each fsync take this much longer, those under way too. Needs {@link Fault#SLOW_DISK}. */
    public void setFsyncDelay(Duration delay) {
        require(Fault.SLOW_DISK);
        control.setForceDelayNanos(delay.toNanos());
    }

    /**
     * Blocks each write and fsync from now until {@link #thaw}, as {@code fsfreeze} does. Reads go on, and so does the
     * {@linkplain Server#runDir run folder}. Needs {@link Fault#FROZEN_DISK}.
     */
    public void freeze() {
        require(Fault.FROZEN_DISK);
        control.setFrozen(true);
    }

    /** Does nothing unless it is frozen. */
    public void thaw() {
        control.setFrozen(false);
    }

    /** Makes each fsync fail with an I/O error. Needs {@link Fault#DISK_ERRORS}. */
    public void fail() {
        require(Fault.DISK_ERRORS);
        control.setForcesFail(true);
    }

    /** Makes each write fail for lack of space. Needs {@link Fault#DISK_ERRORS}. */
    public void fill() {
        require(Fault.DISK_ERRORS);
        control.setWritesFail(true);
    }

    /**
     * Makes the server die, once, as it begins its n-th fsync from now; zero calls that off. {@link Server#powerCut}
     * then leaves the disk as it was at that step. Needs {@link Fault#POWER_CUT}.
     */
    public void dieAtFsync(int n) {
        require(Fault.POWER_CUT);
        control.setForcesToLive(n);
    }

    /** Ends {@link #fail} and {@link #fill}. */
    public void repair() {
        control.setForcesFail(false);
        control.setWritesFail(false);
    }

    /**
     * Makes all that is in the files durable, as the {@code sync} command or half a minute of rest would. The server may
     * be running or down, but not paused. Call it after you edit a server's files, or a power cut undoes your edits.
     */
    public void sync() {
        try {
            if (volume != null) {
                volume.syncAll(server.get());
            }
        } catch (IOException e) {
            throw EnsembleException.cannot("sync " + files.disk(), e);
        }
    }

    Volume volume() {
        if (volume == null) {
            throw Fault.POWER_CUT.notAllowed();
        }
        return volume;
    }

    void losePower() {
        try {
            volume().discardUnsynced();
            if (Files.exists(files.runDir())) {
                DurableImage.empty(files.runDir());
            }
        } catch (IOException e) {
            throw EnsembleException.cannot("cut the power of " + files.disk(), e);
        }
    }

    private void require(Fault fault) {
        if (!allowed.contains(fault)) {
            throw fault.notAllowed();
        }
    }
}
