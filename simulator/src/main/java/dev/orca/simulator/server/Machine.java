package dev.orca.simulator.server;

import dev.orca.cad.Mode;
import dev.orca.simulator.check.Entry;
import dev.orca.simulator.disk.Harm;
import dev.orca.simulator.disk.Survivals;
import dev.orca.simulator.disk.Volume;
import dev.orca.simulator.machine.Endpoint;
import dev.orca.simulator.machine.MachineClock;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Mark;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One server's clocks and volume, its process if that runs, and what has been done to it. */
public final class Machine {
    private final Ensemble ensemble;
    private final Scene scene;
    private final int id;
    private final Dice dice;
    private final MachineClock clock;
    private final Volume volume;
    private final StoredConfiguration configuration;

    /** Whose other ends have not been told, since the power failed. */
    private final List<Endpoint> silentSockets = new ArrayList<>();

    private boolean zooKeeper;
    private Mode mode;
    private @Nullable RunningServer process;
    private int runs;
    private long downUntil;
    private boolean poweredOff;
    private boolean mayBeRecovering;
    private boolean harmed;
    private boolean hadRole;
    private boolean tookSnapshot;
    private Entry knownDurable;

    Machine(Ensemble ensemble, int id, String firstConfiguration) {
        this.ensemble = ensemble;
        this.scene = ensemble.scene();
        this.id = id;
        this.dice = scene.dice("machine " + id);
        this.clock = new MachineClock(scene, dice);
        this.volume = new Volume(scene, scene.dice("volume " + id), isWitness());
        this.configuration = new StoredConfiguration(volume, ensemble.oracle(), firstConfiguration);
        this.zooKeeper = scene.setup().lists(Knob.ZOOKEEPER, id);
        this.mode = zooKeeper || scene.setup().lists(Knob.STOCK, id)
                ? Mode.STOCK
                : Ensemble.modeNamed(scene.setup().text(Knob.MODE));
        this.knownDurable = ensemble.history().genesis();
        ensemble.oracle().watch(new Survivals(volume));
    }

    /** Unless it runs, or must still stay down. A process that is slow to stop is killed first. */
    public void start() {
        if (scene.now() < downUntil || (process != null && !process.isStopping())) {
            return;
        }
        kill();
        poweredOff = false;
        silentSockets.forEach(socket ->
                scene.at(ensemble.network().arrival(id, socket.site()) + dice.nanosBetweenMs(0, 50), socket::notice));
        silentSockets.clear();
        process = new RunningServer(this, scene.dice("process " + id + " " + ++runs));
        process.start();
    }

    public void startAt(long time) {
        downUntil = Math.max(downUntil, time);
        scene.at(downUntil, this::start);
    }

    /** Ends whatever was to last for ever. */
    public void mend() {
        kill();
        downUntil = 0;
        volume.thaw();
        ensemble.network().unblock(id);
        start();
    }

    /** Restarts a ZooKeeper as Orca. A real one would have kept no lineage. */
    public void upgrade() {
        kill();
        new Harm(volume).loseLineage();
        zooKeeper = false;
        start();
    }

    public void stop() {
        if (process != null && process.isRunning() && process.hasStarted()) {
            process.stop();
        } else {
            kill();
        }
    }

    public void kill() {
        if (process != null) {
            mayBeRecovering |= !scene.setup().has(Knob.RUN_DIR);
            end(process).forEach(Endpoint::close);
        }
    }

    /** Its peers hear nothing, not even a reset. */
    public void cutPower() {
        if (process != null) {
            for (Endpoint socket : end(process)) {
                socket.sever();
                silentSockets.add(socket.other());
            }
        }
        configuration.losePower(dice);
        volume.losePower();
        poweredOff = true;
        mayBeRecovering = true;
    }

    private List<Endpoint> end(RunningServer dying) {
        process = null;
        volume.disarm();
        return dying.end();
    }

    /** The process has given up, and its supervisor starts another. */
    void exited() {
        scene.say(this + " exits");
        scene.mark(Mark.DISK_FAILED);
        mayBeRecovering = true;
        kill();
        scene.disturb(scene.now() + 100 * Dice.MS);
        startAt(scene.now() + dice.nanosBetweenMs(20, 100));
    }

    /** For a change to its files that it cannot be blamed for. */
    public Harm harm() {
        harmed = true;
        mayBeRecovering = true;
        return new Harm(volume);
    }

    public void useMode(Mode next) {
        mode = next;
    }

    public int id() {
        return id;
    }

    public Optional<RunningServer> process() {
        return Optional.ofNullable(process);
    }

    public Volume volume() {
        return volume;
    }

    public MachineClock clock() {
        return clock;
    }

    /** It runs Orca's code, but sends and reads no hello, and so speaks as ZooKeeper does. */
    public boolean isZooKeeper() {
        return zooKeeper;
    }

    public boolean isWitness() {
        return scene.setup().lists(Knob.WITNESSES, id);
    }

    /** Its log may since begin above the floor. */
    public boolean hasTakenSnapshot() {
        return tookSnapshot;
    }

    void takesSnapshot() {
        tookSnapshot = true;
    }

    public boolean isHarmed() {
        return harmed;
    }

    public boolean isPoweredOff() {
        return poweredOff;
    }

    Mode mode() {
        return mode;
    }

    Ensemble ensemble() {
        return ensemble;
    }

    StoredConfiguration configuration() {
        return configuration;
    }

    boolean mayBeRecovering() {
        return mayBeRecovering;
    }

    public boolean hasHadRole() {
        return hadRole;
    }

    void becameIntact() {
        hadRole = true;
        mayBeRecovering = harmed;
    }

    Entry knownDurable() {
        return knownDurable;
    }

    void knowsDurable(Entry entry) {
        knownDurable = entry;
    }

    @Override
    public String toString() {
        return "server " + id;
    }
}
