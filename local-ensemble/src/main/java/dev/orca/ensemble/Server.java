package dev.orca.ensemble;

import dev.orca.agent.ControlFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/** One server of an {@link Ensemble}. It keeps its id, ports and files across restarts. Safe for any thread. */
public final class Server {
    private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

    static final String WITNESS_KEY = "orca.witness";

    private final Member member;
    private final ServerFiles files;
    private final ServerConfig config;
    private final ControlFile control;
    private final Disk disk;
    private final Site site;

    // Written under this object's lock. The process is null unless it is meant to be running.
    private volatile @Nullable Process process;
    private volatile boolean paused;
    private volatile ServerLog log;
    private OptionalLong suspendedAtNanos = OptionalLong.empty();

    Server(
            Member member,
            ServerFiles files,
            ServerConfig config,
            ControlFile control,
            @Nullable Volume volume,
            Site site) {
        this.member = member;
        this.files = files;
        this.config = config;
        this.control = control;
        this.site = site;
        this.log = ServerLog.fromEndOf(files.logFile());
        this.disk = new Disk(files, control, site.allowed(), volume, this::process);
    }

    /** From 1: the data voters, then the witnesses, the observers and the spares. */
    public int id() {
        return member.id();
    }

    public int clientPort() {
        return member.clientPort();
    }

    public int quorumPort() {
        return member.quorumPort();
    }

    public int electionPort() {
        return member.electionPort();
    }

    /** As in {@code 127.0.0.1:2181}. */
    public String address() {
        return Ports.HOST + ":" + clientPort();
    }

    /** The {@code server.N=...} line that makes it a voter in a reconfig. */
    public String voterSpec() {
        return member.spec(false);
    }

    /** The {@code server.N=...} line that makes it an observer in a reconfig. */
    public String observerSpec() {
        return member.spec(true);
    }

    public Path dataDir() {
        return files.dataDir();
    }

    /** The same as {@link #dataDir}, unless the ensemble was built with a separate one. */
    public Path dataLogDir() {
        return files.dataLogDir();
    }

    public Path runDir() {
        return files.runDir();
    }

    /** Written anew at each start. */
    public Path configFile() {
        return files.configFile();
    }

    /** The output of all its runs. */
    public Path logFile() {
        return files.logFile();
    }

    /** The output since its last start. */
    public String log() {
        return log.text();
    }

    public synchronized Flavor flavor() {
        return config.flavor;
    }

    /** Takes effect at the next start. */
    public synchronized Server setFlavor(Flavor flavor) {
        config.flavor = flavor;
        return this;
    }

    /** Whether its zoo.cfg makes it a witness. */
    public synchronized boolean isWitness() {
        return config.flavor.isOrca() && Boolean.parseBoolean(config.settings.get(WITNESS_KEY));
    }

    /** Takes effect at the next start, which fails on a data folder of the other kind. */
    public Server setWitness(boolean witness) {
        return witness ? setConfig(WITNESS_KEY, true) : removeConfig(WITNESS_KEY);
    }

    /** Fixes the size of its heap from the next start on. */
    public Server setHeapMb(int megabytes) {
        return addJvmOptions("-Xms" + megabytes + "m", "-Xmx" + megabytes + "m");
    }

    /** Sets a key of zoo.cfg from the next start on. */
    public synchronized Server setConfig(String key, Object value) {
        config.settings.put(key, value.toString());
        return this;
    }

    public synchronized Server removeConfig(String key) {
        config.settings.remove(key);
        return this;
    }

    /** Passes the text of zoo.cfg through this function at each start, in place of any earlier one. */
    public synchronized Server editConfig(UnaryOperator<String> edit) {
        config.edit = edit;
        return this;
    }

    /** Takes effect at the next start. */
    public synchronized Server addJvmOptions(String... options) {
        config.jvmOptions.addAll(List.of(options));
        return this;
    }

    /** Starts the process unless it is running, and returns at once. See {@link #awaitServing}. */
    public synchronized Server start() {
        if (isRunning()) {
            return this;
        }
        try {
            config.write(files.configFile(), files);
            log = ServerLog.fromEndOf(files.logFile());
            paused = false;
            suspendedAtNanos = OptionalLong.empty();
            List<String> command = site.launcher().command(config.flavor, config.jvmOptions, files.configFile());
            process = site.guardian().start(command, files.folder(), files.logFile());
            return this;
        } catch (IOException e) {
            throw EnsembleException.cannot("start " + this, e);
        }
    }

    /** Sends SIGTERM and waits for the exit. A server that outstays the ensemble's timeout is killed, and reported. */
    public void stop() {
        Outage.stop(List.of(this), site);
    }

    /** Stops it, starts it and waits until it serves. */
    public void restart() {
        stop();
        start();
        awaitServing();
    }

    /** Sends SIGKILL and waits for the exit. The kernel keeps all that the server wrote, forced or not. */
    public void kill() {
        Outage.kill(List.of(this), Duration.ZERO, site);
    }

    /**
     * Kills it, discards all that no fsync covered, and erases its {@link #runDir}. It works on a server that is down,
     * too. Needs {@link Fault#POWER_CUT} or {@link Fault#KERNEL_POWER_CUT}.
     */
    public void powerCut() {
        Outage.powerCut(List.of(this), Duration.ZERO, site);
    }

    /** Freezes the process with SIGSTOP. Its sockets stay open and its clock runs on. */
    public synchronized void pause() {
        Process running = requireRunning();
        paused = true;
        site.guardian().signal("STOP", List.of(running));
        Outage.awaitFrozen(running);
    }

    /**
     * Pauses it as a suspend of its machine does: its monotonic clock stands still until {@link #resume}, while the wall
     * clock runs on. Needs {@link Fault#CLOCK}.
     */
    public synchronized void suspend() {
        requireClockHook();
        pause();
        if (suspendedAtNanos.isEmpty()) {
            suspendedAtNanos = OptionalLong.of(System.nanoTime());
        }
    }

    /** Does nothing unless it is paused or suspended. */
    public synchronized void resume() {
        suspendedAtNanos.ifPresent(since -> control.addSuspendedNanos(System.nanoTime() - since));
        suspendedAtNanos = OptionalLong.empty();
        Process running = process;
        if (paused && running != null) {
            site.guardian().signal("CONT", List.of(running));
        }
        paused = false;
    }

    public Disk disk() {
        return disk;
    }

    /** Makes its monotonic clock run this many times as fast as real time. Needs {@link Fault#CLOCK}. */
    public void setClockRate(double rate) {
        requireClockHook();
        if (!Double.isFinite(rate) || rate <= 0) {
            throw new IllegalArgumentException("a clock rate must be above 0, not " + rate);
        }
        control.setClockRate(rate);
    }

    /** Whether the process is alive, even if paused. */
    public boolean isRunning() {
        Process current = process;
        return current != null && current.isAlive();
    }

    public boolean isPaused() {
        return paused && isRunning();
    }

    /** If it exited without being asked to, one line with the exit code and the cause from its log. */
    public Optional<String> failure() {
        Process current = process;
        if (current == null || current.isAlive()) {
            return Optional.empty();
        }
        return Optional.of(this + " exited with code " + current.exitValue() + ": " + ServerLog.causeOfDeath(log())
                + " (see " + logFile() + ")");
    }

    public long pid() {
        return requireRunning().pid();
    }

    /** User and system time since its last start. */
    public Duration cpuTime() {
        return requireRunning()
                .info()
                .totalCpuDuration()
                .orElseThrow(() -> new EnsembleException("the system does not tell the CPU time of " + this));
    }

    /** Sends a four-letter word and returns the answer. */
    public String command(String word) {
        try {
            return Clients.command(clientPort(), word, COMMAND_TIMEOUT);
        } catch (IOException e) {
            throw EnsembleException.cannot("send " + word + " to " + this, e);
        }
    }

    /** The answer to {@code mntr}. It is empty if the server is down, paused, or silent for two seconds. */
    public Map<String, String> mntr() {
        return probe("mntr").map(Clients::parseMntr).orElse(Map.of());
    }

    /** The same, from a server that must answer within ten seconds. */
    public Map<String, String> metrics() {
        return Clients.parseMntr(command("mntr"));
    }

    /** One whole number from {@code mntr}, such as {@code zk_orca_reads_held}. It must be there. */
    public long metric(String key) {
        String value = metrics().get(key);
        if (value == null) {
            throw new EnsembleException(this + " does not report " + key);
        }
        return Long.parseLong(value);
    }

    public Role role() {
        // Far cheaper for the server than mntr, which sorts the samples of every histogram.
        return probe("srvr").map(Role::fromSrvr).orElse(Role.UNREACHABLE);
    }

    private Optional<String> probe(String word) {
        if (!isRunning() || paused) {
            return Optional.empty();
        }
        try {
            return Optional.of(Clients.command(clientPort(), word, PROBE_TIMEOUT));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Waits until it serves clients or, as a witness, is in step. Fails at once if the process has exited. */
    public Server awaitServing() {
        Waiting.until(site.timeout(), this::isServing, () -> this + " is not serving (see " + logFile() + ")");
        return this;
    }

    boolean isServing() {
        requireRunning();
        return role().isReady();
    }

    /** Waits until it exits by itself, and returns the exit code. See {@link #failure}. */
    public int awaitExit() {
        Process current = process;
        if (current == null) {
            throw new EnsembleException(this + " was not started");
        }
        Waiting.until(site.timeout(), () -> !current.isAlive(), () -> this + " is still running");
        return current.exitValue();
    }

    /** Opens a session that only ever uses this server. The caller closes it. */
    public ZooKeeper connect() {
        return connect(Clients.DEFAULT_SESSION_TIMEOUT, event -> {});
    }

    public ZooKeeper connect(Duration sessionTimeout, Watcher watcher) {
        return Clients.connect(address(), sessionTimeout, watcher, site.timeout());
    }

    Member member() {
        return member;
    }

    /** Whether it was started, and not since stopped, killed or paused. It may have died. */
    boolean isExpectedToAnswer() {
        return process != null && !paused;
    }

    @Nullable
    Process process() {
        return process;
    }

    /** Records that this process has ended on request. */
    synchronized void ended(Process ended) {
        if (ended.equals(process)) {
            process = null;
            paused = false;
        }
    }

    private void requireClockHook() {
        if (!site.allowed().contains(Fault.CLOCK)) {
            throw Fault.CLOCK.notAllowed();
        }
    }

    private Process requireRunning() {
        Process current = process;
        if (current == null || !current.isAlive()) {
            throw new EnsembleException(failure().orElse(this + " is not running"));
        }
        return current;
    }

    @Override
    public String toString() {
        return "server " + id();
    }
}
