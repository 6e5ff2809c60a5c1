package dev.orca.cli;

import dev.orca.cad.Mode;
import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.JvmPreset;
import dev.orca.ensemble.Server;
import dev.orca.server.config.ZooCfg;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code orca up}. The main thread starts and watches the servers, and a shutdown hook stops them. */
@Command(name = "up", description = "Run an ensemble on this machine until Ctrl-C.", sortOptions = false)
final class UpCommand implements Callable<Integer> {
    private static final int DEFAULT_SERVERS = 3;
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final List<String> RESERVED_KEYS =
            List.of("orca.mode", "orca.writes", "orca.reads", "orca.witness", "clientPort", "dataDir", "dataLogDir");

    @Option(
            names = "--servers",
            paramLabel = "N",
            description = "1 to 7, with the witnesses. Default: 3, or as many as the folder holds.")
    @Nullable
    Integer servers;

    @Option(
            names = "--witnesses",
            paramLabel = "N",
            description =
                    "How many of the servers, the last ones, vote without a tree. Default: 0, or as in the folder.")
    @Nullable
    Integer witnesses;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "linearizable (the default), saucr, cad, cad-async, stock, a pair such as disk+active-set,"
                    + " or zookeeper for the unpatched server.")
    String mode = Mode.LINEARIZABLE.name();

    @Option(names = "--port", paramLabel = "PORT", description = "The first of the client ports. Default: 2181.")
    int port = 2181;

    @Option(names = "--dir", paramLabel = "FOLDER", description = "For data and logs. Default: ~/.orca/ensemble.")
    @Nullable
    Path dir;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A line for every zoo.cfg. May be repeated.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Mixin
    HelpOption help = new HelpOption();

    @Spec
    CommandSpec spec = CommandSpec.create();

    private volatile boolean stopping;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Flavor flavor = Flavor.named(mode);
        UpFolder folder = dir == null ? UpFolder.byDefault() : new UpFolder(dir);
        Ensemble ensemble = describe(flavor, folder).build();
        Thread onSignal = new Thread(() -> stopAndExit(ensemble), "orca-up-stop");
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            folder.remember(ensemble);
            out().printf("Starting %s in mode %s ...%n", count(ensemble), flavor.name());
            ensemble.launch(ensemble.servers());
            awaitServing(ensemble);
            flavor.mode().ifPresent(ensemble::awaitMode);
            welcome(ensemble, flavor);
            watch(ensemble);
            throw new Failure("every server has exited");
        } finally {
            // Ctrl-C reaches the servers too. Their exit is then no failure, and the hook ends the process.
            Thread.sleep(POLL.toMillis());
            while (stopping) {
                onSignal.join();
            }
            Runtime.getRuntime().removeShutdownHook(onSignal);
            ensemble.close();
        }
    }

    private EnsembleBuilder describe(Flavor flavor, UpFolder folder) {
        for (String key : settings.keySet()) {
            if (RESERVED_KEYS.contains(key)) {
                throw new IllegalArgumentException(
                        "--set cannot change " + key + "; see --mode, --witnesses, --port and --dir");
            }
        }
        ZooCfg.checkSettings("--set", settings);
        int voters = servers != null
                ? servers
                : folder.holdsEnsemble() ? folder.endpoints().size() : DEFAULT_SERVERS;
        int treeless = witnesses != null ? witnesses : folder.holdsEnsemble() ? folder.witnesses() : 0;
        if (treeless != 0 && (treeless < 0 || 2 * treeless >= voters)) {
            throw new IllegalArgumentException("--witnesses must be from 0 to " + (voters - 1) / 2 + " with " + voters
                    + " servers, so that those with a tree are a majority");
        }
        EnsembleBuilder builder = Ensemble.builder()
                .voters(voters - treeless)
                .witnesses(treeless)
                .flavor(flavor)
                .firstClientPort(port)
                .folder(folder.path())
                .jvm(JvmPreset.PLAIN)
                .jvmOptions("-Xmx1g")
                .config("autopurge.purgeInterval", 1);
        settings.forEach(builder::config);
        return builder;
    }

    /** Has no time limit: after a power loss the servers may wait for {@code orca recover}, which needs them up. */
    private void awaitServing(Ensemble ensemble) throws InterruptedException {
        long start = System.nanoTime();
        boolean explained = false;
        while (true) {
            Optional<String> failure = ensemble.servers().stream()
                    .flatMap(server -> server.failure().stream())
                    .findFirst();
            if (failure.isPresent()) {
                throw new Failure(failure.get());
            }
            List<Map<String, String>> answers =
                    ensemble.servers().stream().map(Server::mntr).toList();
            if (answers.stream()
                    .allMatch(mntr -> mntr.containsKey("zk_server_state") || mntr.containsKey("zk_orca_witness_fed"))) {
                return;
            }
            boolean waiting = answers.stream().allMatch(mntr -> mntr.containsKey("zk_orca_waiting"));
            if (!explained && (waiting || System.nanoTime() - start > PATIENCE.toNanos())) {
                String reason = waiting ? answers.get(0).get("zk_orca_waiting") : ensemble.describe();
                out().println("Not serving yet: " + reason);
                explained = true;
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    private void welcome(Ensemble ensemble, Flavor flavor) {
        String target = dir == null
                ? ""
                : " --server "
                        + ensemble.servers().stream().map(Server::address).collect(Collectors.joining(","));
        PrintWriter out = out();
        out.printf("%nOrca is up: %s in mode %s.%n", count(ensemble), flavor.name());
        out.printf("Connect string: %s%n", ensemble.connectString());
        out.printf("Data and logs:  %s%n%n", ensemble.folder());
        for (Server server : ensemble.servers()) {
            out.printf(
                    "  server %d  %s  process %d%s%n",
                    server.id(), server.address(), server.pid(), server.isWitness() ? "  witness" : "");
        }
        String path = System.getProperty("orca.invokedAs", "orca");
        String orca = path.matches("[\\w./-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
        out.printf("%nIn another terminal, try:%n");
        out.printf("  %s cli%s create /hello world%n", orca, target);
        out.printf("  %s cli%s get /hello%n", orca, target);
        out.printf("  %s status%s%n%n", orca, target);
        out.println("Ctrl-C stops the servers and keeps the data.");
    }

    /** The rest go on when one is killed, since failover is one of the things to try. */
    private void watch(Ensemble ensemble) throws InterruptedException {
        Set<Server> reported = new HashSet<>();
        while (!stopping && reported.size() < ensemble.servers().size()) {
            List<Server> gone = ensemble.servers().stream()
                    .filter(server -> !server.isRunning())
                    .toList();
            Thread.sleep(POLL.toMillis());
            for (Server server : gone) {
                if (!stopping && reported.add(server)) {
                    out().println(server.failure().orElse(server + " has exited"));
                }
            }
        }
    }

    /** A requested stop is no failure, so the exit code is not the signal's. */
    private void stopAndExit(Ensemble ensemble) {
        stopping = true;
        try {
            ensemble.close();
            out().println("Stopped. The data is in " + ensemble.folder());
            Runtime.getRuntime().halt(ExitCode.OK);
        } catch (RuntimeException e) {
            spec.commandLine().getErr().println("orca up: " + e.getMessage());
            Runtime.getRuntime().halt(ExitCode.SOFTWARE);
        }
    }

    private static String count(Ensemble ensemble) {
        int size = ensemble.servers().size();
        return size + (size == 1 ? " server" : " servers");
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
