package dev.orca.ensemble;

import dev.orca.agent.ControlFile;
import dev.orca.agent.Hook;
import dev.orca.cad.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Describes an {@link Ensemble}. The default is three voters in {@code cad} mode, on free ports, in a temporary folder. */
public final class EnsembleBuilder {
    private static final int MAX_OF_A_KIND = 7;

    private int voters = 3;
    private int witnesses;
    private int observers;
    private int spares;
    private Flavor flavor = Flavor.orca(Mode.CAD);
    private @Nullable Path folder;
    private int firstClientPort;
    private boolean separateLogDir;
    private JvmPreset preset = JvmPreset.FAST_START;
    private String logLevel = "INFO";
    private Duration fsyncDelay = Duration.ZERO;
    private Duration timeout = Duration.ofMinutes(2);
    private final Set<Fault> allowed = EnumSet.noneOf(Fault.class);
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private Consumer<Server> customizer = server -> {};

    EnsembleBuilder() {}

    /** The voters that hold the tree, from 1 to 7. */
    public EnsembleBuilder voters(int count) {
        voters = inRange("the number of servers", count, 1, MAX_OF_A_KIND);
        return this;
    }

    /** Adds voters without a tree, numbered after the others: {@code voters(2).witnesses(1)} makes three servers. */
    public EnsembleBuilder witnesses(int count) {
        witnesses = inRange("the number of witnesses", count, 0, MAX_OF_A_KIND);
        return this;
    }

    public EnsembleBuilder observers(int count) {
        observers = inRange("the number of observers", count, 0, MAX_OF_A_KIND);
        return this;
    }

    /** Prepares servers that can join later, and turns reconfig on for any client. */
    public EnsembleBuilder spares(int count) {
        spares = inRange("the number of spare servers", count, 0, MAX_OF_A_KIND);
        return count == 0 ? this : reconfigurable();
    }

    /** Turns reconfig on. ZooKeeper allows it only to a superuser, so this also turns ACL checks off. */
    public EnsembleBuilder reconfigurable() {
        return config("reconfigEnabled", true).config("skipACL", "yes");
    }

    public EnsembleBuilder flavor(Flavor forAll) {
        flavor = forAll;
        return this;
    }

    /** Runs Orca in this mode. */
    public EnsembleBuilder mode(Mode mode) {
        return flavor(Flavor.orca(mode));
    }

    /** Keeps data and logs here. A later ensemble with as many voters finds the data again. */
    public EnsembleBuilder folder(Path path) {
        folder = path;
        return this;
    }

    /** Gives server 1 this client port, and the others the ports after it. */
    public EnsembleBuilder firstClientPort(int port) {
        firstClientPort = inRange("the port", port, 1, Ports.HIGHEST);
        return this;
    }

    /** Gives each server a {@code dataLogDir} apart from its {@code dataDir}. */
    public EnsembleBuilder separateLogDir() {
        separateLogDir = true;
        return this;
    }

    /** Sets a key in every zoo.cfg. Keys that start with {@code orca.} are left out for upstream servers. */
    public EnsembleBuilder config(String key, Object value) {
        settings.put(key, value.toString());
        return this;
    }

    public EnsembleBuilder jvm(JvmPreset jvmPreset) {
        preset = jvmPreset;
        return this;
    }

    /** A level of Log4j2, such as {@code WARN} or {@code DEBUG}. The default is {@code INFO}. */
    public EnsembleBuilder logLevel(String level) {
        logLevel = level;
        return this;
    }

    /** These come after the preset's, and so override them. */
    public EnsembleBuilder jvmOptions(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** Adjusts each server before its first start, say with {@link Server#setFlavor} or {@link Server#setConfig}. */
    public EnsembleBuilder eachServer(Consumer<Server> adjust) {
        customizer = customizer.andThen(adjust);
        return this;
    }

    public EnsembleBuilder allow(Fault... faults) {
        allowed.addAll(List.of(faults));
        return this;
    }

    /** Starts every disk with this {@linkplain Disk#setFsyncDelay delay}. */
    public EnsembleBuilder fsyncDelay(Duration delay) {
        fsyncDelay = delay;
        return allow(Fault.SLOW_DISK);
    }

    /** The limit on each wait. Two minutes by default. */
    public EnsembleBuilder timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Starts the voters and observers, and waits until all serve. If that fails, nothing is left running. */
    public Ensemble start() {
        Ensemble ensemble = build();
        try {
            return ensemble.start();
        } catch (RuntimeException e) {
            ensemble.kill(ensemble.servers());
            ensemble.close();
            throw e;
        }
    }

    /** Prepares folders and ports, and starts no server. */
    public Ensemble build() {
        validate();
        Cleanup cleanup = new Cleanup();
        try {
            if (preset == JvmPreset.FAST_START) {
                prepareClassArchive();
            }
            return assemble(cleanup);
        } catch (IOException e) {
            cleanup.run();
            throw EnsembleException.cannot("prepare the ensemble", e);
        } catch (RuntimeException e) {
            cleanup.run();
            throw e;
        }
    }

    private void prepareClassArchive() throws IOException {
        List<Path> plain = Launcher.classPath(flavor);
        Optional<List<Path>> rewritten =
                hooks().isEmpty() ? Optional.empty() : ClassArchives.withRewrittenClasses(plain);
        List<Fault> faults = rewritten.isEmpty()
                ? List.of()
                : List.of(Fault.POWER_CUT.isAvailable() ? Fault.POWER_CUT : Fault.SLOW_DISK);
        ClassArchives.prepare(rewritten.orElse(plain), option -> ArchiveTraining.run(flavor, faults, option));
    }

    private void validate() {
        inRange("the port", firstClientPort, 0, Ports.HIGHEST + 1 - voters - witnesses - observers - spares);
        if (witnesses >= voters) {
            throw new IllegalArgumentException("the servers with data must outnumber the witnesses, but there are "
                    + voters + " and " + witnesses);
        }
        if (witnesses > 0 && !flavor.isOrca()) {
            throw new IllegalArgumentException("ZooKeeper has no witnesses");
        }
        if (allowed.containsAll(List.of(Fault.POWER_CUT, Fault.KERNEL_POWER_CUT))) {
            throw new IllegalArgumentException("allow the simulated power cut or the kernel's, not both");
        }
        if (allowed.contains(Fault.KERNEL_POWER_CUT) && !Fault.KERNEL_POWER_CUT.isAvailable()) {
            throw new EnsembleException("the kernel's power cut needs root, loop devices, mkfs.ext4 and perl");
        }
        if (allowed.contains(Fault.POWER_CUT) && !Fault.POWER_CUT.isAvailable()) {
            throw new EnsembleException("power cuts need Linux");
        }
    }

    private Ensemble assemble(Cleanup cleanup) throws IOException {
        EnsembleFolder home = EnsembleFolder.open(folder);
        cleanup.add(home::close);
        Ports ports = new Ports();
        cleanup.add(ports::close);
        List<Member.Kind> kinds = new ArrayList<>(Collections.nCopies(voters, Member.Kind.VOTER));
        kinds.addAll(Collections.nCopies(witnesses, Member.Kind.WITNESS));
        kinds.addAll(Collections.nCopies(observers, Member.Kind.OBSERVER));
        kinds.addAll(Collections.nCopies(spares, Member.Kind.SPARE));
        boolean reconfig = Boolean.parseBoolean(settings.get("reconfigEnabled"));
        List<Member> members = home.assign(kinds, firstClientPort, reconfig, ports);

        Guardian guardian = new Guardian();
        cleanup.add(guardian::close);
        Switchboard switchboard = allowed.contains(Fault.NETWORK) ? Switchboard.open(members) : null;
        if (switchboard != null) {
            cleanup.add(switchboard::close);
        }
        Launcher launcher = new Launcher(home.path(), preset, logLevel, !hooks().isEmpty());
        Site site = new Site(guardian, launcher, Set.copyOf(allowed), timeout);
        List<Server> servers = new ArrayList<>();
        for (Member member : members) {
            ServerFiles files = new ServerFiles(home.path().resolve("server-" + member.id()), separateLogDir);
            Files.createDirectories(files.disk());
            ControlFile control = ControlFile.create(
                    files.folder(), hooks(), member.id(), switchboard == null ? 0 : switchboard.port());
            control.setForceDelayNanos(fsyncDelay.toNanos());
            Volume volume = prepareDisk(member, files, control, guardian, cleanup);
            servers.add(new Server(member, files, configOf(member, members), control, volume, site));
        }
        cleanup.add(
                home.isTemporary()
                        ? () -> Outage.kill(servers, Duration.ZERO, site)
                        : () -> Outage.stop(servers, site));
        servers.forEach(customizer);
        Network network = switchboard == null ? null : new Network(servers, switchboard);
        return new Ensemble(servers, home.path(), site, network, ports, cleanup);
    }

    private Set<Hook> hooks() {
        Set<Hook> hooks = EnumSet.noneOf(Hook.class);
        allowed.forEach(fault -> hooks.addAll(fault.hooks()));
        return hooks;
    }

    private @Nullable Volume prepareDisk(
            Member member, ServerFiles files, ControlFile control, Guardian guardian, Cleanup cleanup)
            throws IOException {
        Volume volume = null;
        if (allowed.contains(Fault.KERNEL_POWER_CUT)) {
            Ext4Volume ext4 = new Ext4Volume(files, guardian);
            cleanup.add(ext4::close);
            volume = ext4;
        } else if (allowed.contains(Fault.POWER_CUT)) {
            volume = new SimulatedVolume(files.folder(), control, timeout);
        }
        Files.createDirectories(files.dataDir());
        Files.createDirectories(files.dataLogDir());
        Files.writeString(files.dataDir().resolve("myid"), member.id() + "\n");
        if (volume != null) {
            volume.syncAll(null);
        }
        return volume;
    }

    private ServerConfig configOf(Member self, List<Member> members) {
        Map<String, String> own = new LinkedHashMap<>();
        if (allowed.contains(Fault.POWER_CUT)) {
            // The agent compares the whole log file at each force, and the default is 64 MB.
            own.put("preAllocSize", "256");
        }
        own.putAll(settings);
        if (self.kind() == Member.Kind.WITNESS) {
            own.put(Server.WITNESS_KEY, "true");
        }
        List<String> membership = members.stream()
                .filter(member -> member.kind() != Member.Kind.SPARE || member.equals(self))
                .map(member -> member.spec(member.kind() == Member.Kind.OBSERVER))
                .toList();
        return new ServerConfig(flavor, own, jvmOptions, membership);
    }

    private static int inRange(String what, int value, int lowest, int highest) {
        if (value < lowest || value > highest) {
            throw new IllegalArgumentException(what + " must be from " + lowest + " to " + highest + ", not " + value);
        }
        return value;
    }
}
