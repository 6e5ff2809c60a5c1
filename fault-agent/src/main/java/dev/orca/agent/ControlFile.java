package dev.orca.agent;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;

/**
 * The faults in force for one server, in a file that both processes map. A change costs no message, holds from the
 * moment that its setter returns, and reaches a server that is paused or not yet started. Safe for any thread.
 */
public final class ControlFile {
    private static final String NAME = "faults.control";
    private static final long FORMAT_VERSION = 1;

    private enum Slot {
        VERSION,
        HOOKS,
        SERVER_ID,
        SWITCHBOARD_PORT,
        FORCE_DELAY_NANOS,
        FORCES_FAIL,
        WRITES_FAIL,
        CLOCK_RATE,
        SYNCS_DONE,
        FORCES_TO_LIVE,
        FROZEN,
        SUSPENDED_NANOS
    }

    private final ByteBuffer slots;

    private ControlFile(Path serverFolder) throws IOException {
        try (FileChannel file = FileChannel.open(serverFolder.resolve(NAME), CREATE, READ, WRITE)) {
            slots = file.map(FileChannel.MapMode.READ_WRITE, 0, (long) Slot.values().length * Long.BYTES);
        }
    }

    /** Writes a control file with no fault in force. */
    public static ControlFile create(Path serverFolder, Set<Hook> hooks, int serverId, int switchboardPort)
            throws IOException {
        ControlFile control = new ControlFile(serverFolder);
        long mask = 0;
        for (Hook hook : hooks) {
            mask |= bit(hook);
        }
        control.set(Slot.VERSION, FORMAT_VERSION);
        control.set(Slot.HOOKS, mask);
        control.set(Slot.SERVER_ID, serverId);
        control.set(Slot.SWITCHBOARD_PORT, switchboardPort);
        control.setForceDelayNanos(0);
        control.setForcesFail(false);
        control.setWritesFail(false);
        control.setClockRate(1);
        control.setForcesToLive(0);
        control.setFrozen(false);
        control.set(Slot.SUSPENDED_NANOS, 0);
        return control;
    }

    static ControlFile open(Path serverFolder) throws IOException {
        ControlFile control = new ControlFile(serverFolder);
        if (control.get(Slot.VERSION) != FORMAT_VERSION) {
            throw new IOException(serverFolder.resolve(NAME) + " is not a control file of version " + FORMAT_VERSION);
        }
        return control;
    }

    public void setForceDelayNanos(long nanos) {
        set(Slot.FORCE_DELAY_NANOS, nanos);
    }

    public void setForcesFail(boolean fail) {
        set(Slot.FORCES_FAIL, fail ? 1 : 0);
    }

    public void setWritesFail(boolean fail) {
        set(Slot.WRITES_FAIL, fail ? 1 : 0);
    }

    public void setFrozen(boolean frozen) {
        set(Slot.FROZEN, frozen ? 1 : 0);
    }

    /** Takes time off the server's monotonic clock. The server must be stopped, and have been for this long. */
    public void addSuspendedNanos(long nanos) {
        set(Slot.SUSPENDED_NANOS, suspendedNanos() + nanos);
    }

    /** The server dies as the last of this many further forces begins. Zero lets it live. */
    public void setForcesToLive(int count) {
        set(Slot.FORCES_TO_LIVE, count);
    }

    /** Counts a force, and returns whether it is the one to die at. */
    synchronized boolean isLastForce() {
        long left = get(Slot.FORCES_TO_LIVE);
        if (left > 0) {
            set(Slot.FORCES_TO_LIVE, left - 1);
        }
        return left == 1;
    }

    public void setClockRate(double rate) {
        set(Slot.CLOCK_RATE, Double.doubleToLongBits(rate));
    }

    /** How many of the syncs that {@link FaultAgent} takes on its standard input are complete. */
    public long syncsDone() {
        return get(Slot.SYNCS_DONE);
    }

    void countSync() {
        set(Slot.SYNCS_DONE, syncsDone() + 1);
    }

    boolean has(Hook hook) {
        return (get(Slot.HOOKS) & bit(hook)) != 0;
    }

    int serverId() {
        return (int) get(Slot.SERVER_ID);
    }

    int switchboardPort() {
        return (int) get(Slot.SWITCHBOARD_PORT);
    }

    long forceDelayNanos() {
        return get(Slot.FORCE_DELAY_NANOS);
    }

    boolean forcesFail() {
        return get(Slot.FORCES_FAIL) != 0;
    }

    boolean writesFail() {
        return get(Slot.WRITES_FAIL) != 0;
    }

    boolean frozen() {
        return get(Slot.FROZEN) != 0;
    }

    long suspendedNanos() {
        return get(Slot.SUSPENDED_NANOS);
    }

    double clockRate() {
        return Double.longBitsToDouble(get(Slot.CLOCK_RATE));
    }

    @SuppressWarnings("EnumOrdinal")
    private static long bit(Hook hook) {
        return 1L << hook.ordinal();
    }

    @SuppressWarnings("EnumOrdinal")
    private long get(Slot slot) {
        long value = slots.getLong(slot.ordinal() * Long.BYTES);
        VarHandle.acquireFence();
        return value;
    }

    @SuppressWarnings("EnumOrdinal")
    private void set(Slot slot, long value) {
        slots.putLong(slot.ordinal() * Long.BYTES, value);
        VarHandle.fullFence();
    }
}
