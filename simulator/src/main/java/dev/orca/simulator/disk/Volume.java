package dev.orca.simulator.disk;

import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.machine.ServerProcess;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Mark;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One machine's files, which outlive its processes: a data folder, a run folder, and the id of the boot. */
public final class Volume {
    public static final String DATA = "/data";
    public static final String RUN = "/run";

    static final String SIDE = "orca";

    private final Scene scene;
    private final Dice dice;
    private final String logs;
    private final Folder root = new Folder();
    private final boolean hasRunFolder;
    private Folder data = root.with("data", new Folder());

    private long stalledUntil;
    private long fullUntil;
    private int callsUntilTrap;
    private @Nullable Runnable crash;
    private int failures;
    private int changes;

    public Volume(Scene scene, Dice dice, boolean ofWitness) {
        this.logs = ofWitness ? "witness" : "version-2";
        this.scene = scene;
        this.dice = dice;
        this.hasRunFolder = scene.setup().has(Knob.RUN_DIR);
        boot();
    }

    private void boot() {
        root.with("run", new Folder());
        Folder at = root;
        for (String name : List.of("proc", "sys", "kernel", "random")) {
            at = at.with(name, new Folder());
        }
        at.with("boot_id", new StoredFile())
                .write(ByteBuffer.allocate(Long.BYTES).putLong(0, dice.anyLong()), 0);
    }

    /** The view of one process. Once that has died, each of its calls throws. */
    public FileSystem mount(ServerProcess process) {
        return new MemoryFileSystem(new MemoryProvider(this, process));
    }

    public void losePower() {
        if (data.losePower(dice)) {
            scene.mark(Mark.WRITE_TORN);
        }
        changes++;
        boot();
    }

    /** One of the next calls that change the data folder fails. */
    public void failSoon() {
        crash = null;
        callsUntilTrap = dice.between(1, 10);
    }

    /** The same, but the process dies in it. */
    public void crashSoon(Runnable killProcess) {
        failSoon();
        crash = killProcess;
    }

    /** Returns whether the trap was still set. */
    public boolean disarm() {
        boolean armed = callsUntilTrap > 0;
        callsUntilTrap = 0;
        return armed;
    }

    public void stallUntil(long time) {
        stalledUntil = Math.max(stalledUntil, time);
    }

    public void thaw() {
        stalledUntil = 0;
        fullUntil = 0;
    }

    public long stalledUntil() {
        return stalledUntil;
    }

    public void fillUntil(long time) {
        fullUntil = Math.max(fullUntil, time);
    }

    /** How many calls have been made to fail. */
    public int failures() {
        return failures;
    }

    /** Rises whenever what would outlive a power cut may have changed. */
    public int changes() {
        return changes;
    }

    /** Comes before each call that changes a file or a folder. */
    void beforeChange(MemoryPath path, boolean needsSpace) throws IOException {
        if (!path.isIn("data")) {
            if (!hasRunFolder && needsSpace) {
                throw new FileSystemException(path.toString(), null, "Read-only file system");
            }
            return;
        }
        boolean trapped = callsUntilTrap > 0 && --callsUntilTrap == 0;
        if (trapped && crash != null) {
            scene.say("  the crash comes at " + path);
            crash.run();
            throw new ServerProcess.Death();
        }
        if (trapped || (needsSpace && scene.now() < fullUntil)) {
            failures++;
            throw new IOException(path + (trapped ? ": Input/output error" : ": No space left on device"));
        }
    }

    void changed() {
        changes++;
    }

    Folder root() {
        return root;
    }

    Folder data() {
        return data;
    }

    void replaceData(Folder other) {
        data = root.with("data", other);
        changes++;
    }

    /** Empty if there is none. */
    Folder folder(String name) {
        return data.cached().get(name) instanceof Folder folder ? folder : new Folder();
    }

    /** The name of the folder with the logs and snapshots. */
    String logs() {
        return logs;
    }

    Dice dice() {
        return dice;
    }
}
