package dev.orca.simulator.server;

import dev.orca.cad.LeaseTimes;
import dev.orca.server.config.OrcaConfig;
import dev.orca.server.engine.Worker;
import dev.orca.server.replica.Tenure;
import dev.orca.server.storage.Storage;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.simulator.disk.Volume;
import dev.orca.simulator.machine.Endpoint;
import dev.orca.simulator.machine.Network;
import dev.orca.simulator.machine.ServerProcess;
import dev.orca.simulator.machine.SimulatedWorker;
import dev.orca.simulator.story.Cue;
import dev.orca.simulator.story.Dice;
import dev.orca.simulator.story.Knob;
import dev.orca.simulator.story.Setup;
import dev.orca.tree.DamagedTreeException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.zookeeper.server.quorum.SimulatedPeer;
import org.jspecify.annotations.Nullable;

/** One process of a server: its start, the loop of its peer's thread, and its clean stop. */
public final class RunningServer extends ServerProcess {
    /** About seven entries. */
    private static final long INDEX_BYTES = 300;

    /** What the server takes for its heap, from which it derives several limits. */
    public static final long HEAP_BYTES = 256 << 10;

    /** The id of a server that is in no configuration. */
    public static final long STRANGER = 99;

    private static final long FAREWELL_NANOS = 750 * Dice.MS;
    private static final long HOUSEKEEPING_NANOS = 1000 * Dice.MS;
    /** The ways in which a role may end, besides a connection's end. All others show that a rule is broken. */
    private static final Pattern PLAIN_END = Pattern.compile(
            "stopped following|joining again|not following|below the accepted epoch|a reconfig has changed|is stopping");

    private final Machine machine;
    private final FileSystem files;
    private final OrcaConfig config;
    private final ServerAudit audit;
    private final IndexUse indexUse = new IndexUse(scene);
    private final List<Endpoint> sockets = new ArrayList<>();
    private final ArrayDeque<Runnable> peerJobs = new ArrayDeque<>();
    private final Worker peerThread;

    private @Nullable SimulatedPeer peer;
    private @Nullable ClientPort port;
    private @Nullable Election election;
    private @Nullable Duty duty;
    private @Nullable Object timerTask;
    private boolean stopping;
    private boolean spoilt;

    RunningServer(Machine machine, Dice dice) {
        super(machine.ensemble().scene(), machine.clock(), dice);
        Setup setup = scene.setup();
        Duration lease = Duration.ofMillis(setup.number(Knob.LEASE_MS));
        this.machine = machine;
        this.files = machine.volume().mount(this);
        this.config = new OrcaConfig(
                machine.mode(),
                new LeaseTimes(LeaseTimes.DEFAULT.heartbeat(), lease, LeaseTimes.removalFor(lease)),
                Duration.ofMillis(setup.number(Knob.FLUSH_MS)),
                1024L * setup.number(Knob.BACKLOG_KB),
                List.of(),
                files.getPath(Volume.RUN),
                setup.number(Knob.LOOPS),
                INDEX_BYTES,
                machine.isWitness(),
                1024L * setup.number(Knob.RESERVE_KB));
        this.audit = new ServerAudit(this, machine);
        this.peerThread = new SimulatedWorker(this, this::wakeDelay, Worker.UNTIL_WOKEN, () -> {
            Optional.ofNullable(peerJobs.poll()).ifPresent(Runnable::run);
            return peerJobs.isEmpty() ? Worker.UNTIL_WOKEN : 0;
        });
    }

    public static RunningServer current() {
        return (RunningServer) ServerProcess.current();
    }

    void start() {
        onPeerThread(() -> {
            scene.say(machine + " starts in mode " + config.mode().name());
            ClientPort clients = new ClientPort(this);
            Storage storage = Storage.openElsewhere(
                    new DataFolder(dataDir(), dataDir(), config.witness()), config.runDir(), Path.of("unused"));
            SimulatedPeer made = new SimulatedPeer(id(), scene.setup(), machine.configuration());
            made.start(
                    storage, machine.configuration().texts(), clients.factory(), clients.loops(), new RepairWire(this));
            ensemble().oracle().configured(made.getQuorumVerifier());
            port = clients;
            peer = made;
            audit.loaded();
            onPeerThread(this::look);
            keepHouse();
        });
    }

    private void keepHouse() {
        choreAdded();
        timer(HOUSEKEEPING_NANOS, this::keepHouse);
    }

    void look() throws IOException, InterruptedException {
        election = null;
        if (!stopping && !peer().replica().isOut()) {
            OptionalLong successor = peer().look();
            audit.looking();
            election = new Election(this);
            election.begin(successor);
        }
    }

    /** By the peer's current vote. */
    void takeRole() {
        election = null;
        if (!stopping && !peer().replica().isOut()) {
            long leader = peer().getCurrentVote().getId();
            scene.say(machine + (leader == id() ? " is to lead" : " is to follow server " + leader));
            Duty next = leader == id()
                    ? new Leadership(this)
                    : new Learning(this, ensemble().machine(leader));
            duty = next;
            onPeerThread(next, next::begin);
        }
    }

    /** Outside any role. An exception there ends the process. */
    void onPeerThread(Duty.Job job) {
        peerJobs.add(() -> {
            try {
                job.run();
            } catch (IOException | InterruptedException | RuntimeException e) {
                thrown(e);
                exit();
            }
        });
        peerThread.wake();
    }

    /** Unless that role is over by then. */
    void onPeerThread(Duty role, Duty.Job job) {
        onPeerThread(() -> {
            try {
                if (role.equals(duty)) {
                    job.run();
                }
            } catch (IOException | RuntimeException e) {
                boolean plain = e instanceof EOFException
                        || PLAIN_END.matcher(String.valueOf(e.getMessage())).find();
                if (!plain) {
                    thrown(e);
                }
                endRole(role, e);
            }
        });
    }

    private void endRole(Duty role, Exception cause) throws IOException, InterruptedException {
        scene.say(machine + " leaves its role: " + cause.getMessage());
        role.end();
        duty = null;
        audit.roleEnded();
        sockets.removeIf(Endpoint::isClosed);
        if (peer().isReconfigStateChange()) {
            // A reconfig has named the next leader, so there is no election.
            peer().reconfigFlagClear();
            takeRole();
        } else {
            onPeerThread(this::look);
        }
    }

    /** The real host closes the sockets of a role that has ended on one thread, and waits for the disk on another. */
    void watch(Tenure tenure) {
        var unused = tenure.engine().ended().thenRun(() -> {
            scene.cue(Cue.ROLE_END, id());
            later(0, () -> {
                if (diskStalledUntil() > scene.now()
                        && tenure.equals(peer().replica().tenure())) {
                    peer().setZooKeeperServer(null);
                    peer().closeAllConnections();
                    sockets.forEach(Endpoint::close);
                }
            });
        });
    }

    public void choreAdded() {
        Duty role = duty;
        if (role != null) {
            onPeerThread(role, role::work);
        }
    }

    /** As on SIGTERM. */
    void stop() {
        if (stopping) {
            return;
        }
        stopping = true;
        later(0, () -> {
            Tenure tenure = peer().replica().tenure();
            Runnable finish = () -> onDisk(wakeDelay(), () -> {
                Optional.ofNullable(peer().replica().tenure())
                        .ifPresent(last -> last.engine().stop());
                peer().replica().stop();
                scene.say(machine + " has stopped");
                machine.kill();
            });
            timer(tenure == null ? 0 : FAREWELL_NANOS, finish);
            if (tenure != null) {
                var unused = tenure.leave().thenRun(finish);
            }
        });
    }

    public void exit() {
        if (isAlive()) {
            machine.exited();
        }
    }

    /** Returns the sockets that it leaves. */
    List<Endpoint> end() {
        die();
        return sockets;
    }

    /** Returns false if the connection is refused. */
    public boolean accept(Endpoint client, ClientPort.Caller caller) {
        if (port != null) {
            port.accept(own(client.connectTo(id(), this)), caller);
        }
        return port != null;
    }

    /** Its connection to its leader, if it has one. */
    public Optional<Endpoint> uplink() {
        return duty instanceof Learning learning ? Optional.ofNullable(learning.socket()) : Optional.empty();
    }

    /** As when a checksum in memory has failed. */
    public void spoilMemory() {
        spoilt = true;
        var unused = peer().replica().storage().tree().live().condemn(new DamagedTreeException("a znode"));
    }

    public void roundVoided() {
        election().ifPresent(Election::interrupt);
    }

    /** Runs the task of a {@code Timer} until that is cancelled with null. A server has one at a time. */
    public void repeat(@Nullable Runnable task, long periodNanos) {
        timerTask = task;
        if (task != null) {
            timer(periodNanos, () -> {
                if (task.equals(timerTask)) {
                    task.run();
                    repeat(task, periodNanos);
                }
            });
        }
    }

    @Override
    protected void afterEvent() {
        if (isAlive() && port != null) {
            audit.afterEvent();
            audit.checkMemory("what waits on clients' connections", port.usedBytes(), HEAP_BYTES / 3);
        }
    }

    @Override
    public void thrown(Throwable cause) {
        if (isAlive()) {
            audit.thrown(cause);
        }
    }

    @Override
    public long diskStalledUntil() {
        return machine.volume().stalledUntil();
    }

    Endpoint own(Endpoint socket) {
        sockets.add(socket);
        return socket;
    }

    boolean reaches(Machine other) {
        return network().connected(id(), other.id());
    }

    Optional<RunningServer> reachable(long other) {
        Machine target = ensemble().machine(other);
        return target.process().filter(process -> process.hasStarted() && process.isRunning() && reaches(target));
    }

    public boolean hasStarted() {
        return peer != null;
    }

    public boolean leads() {
        return duty instanceof Leadership;
    }

    public boolean serves() {
        return port != null
                && port.factory().server() != null
                && audit.pipeline().isPresent();
    }

    public boolean isStopping() {
        return stopping;
    }

    boolean isSpoilt() {
        return spoilt;
    }

    public int id() {
        return machine.id();
    }

    public Path dataDir() {
        return files.getPath(Volume.DATA);
    }

    public SimulatedPeer peer() {
        return Objects.requireNonNull(peer);
    }

    public ClientPort port() {
        return Objects.requireNonNull(port);
    }

    public OrcaConfig config() {
        return config;
    }

    public ServerAudit audit() {
        return audit;
    }

    public IndexUse indexUse() {
        return indexUse;
    }

    public Machine machine() {
        return machine;
    }

    Ensemble ensemble() {
        return machine.ensemble();
    }

    Network network() {
        return ensemble().network();
    }

    Optional<Election> election() {
        return Optional.ofNullable(election);
    }

    @Nullable
    Duty duty() {
        return duty;
    }
}
