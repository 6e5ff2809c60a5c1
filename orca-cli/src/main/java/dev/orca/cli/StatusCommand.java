package dev.orca.cli;

import dev.orca.cli.status.Endpoint;
import dev.orca.cli.status.EnsembleStatus;
import dev.orca.cli.status.ServerStatus;
import dev.orca.cli.status.StatusJson;
import dev.orca.cli.status.StatusReader;
import dev.orca.cli.status.StatusTable;
import dev.orca.cli.status.Verdict;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca status}. */
@Command(
        name = "status",
        description = "Show a row for each server, or answer a probe. Exits 0 if all are ready.",
        sortOptions = false)
final class StatusCommand implements Callable<Integer> {
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);

    @Parameters(paramLabel = "HOST:PORT", description = "The same as --server.")
    List<String> named = new ArrayList<>();

    @Mixin
    ServerOptions servers = new ServerOptions();

    @Option(names = "--json", description = "Print one line of JSON.")
    boolean json;

    @Option(names = "--watch", description = "Ask again every second, until Ctrl-C.")
    boolean watch;

    @Option(names = "--alive", description = "Probe: does each server answer, with or without a quorum?")
    boolean alive;

    @Option(names = "--ready", description = "Probe: does each server take clients or, as a witness, follow a leader?")
    boolean ready;

    @Option(
            names = "--safe-to-stop",
            paramLabel = "ID|HOST:PORT",
            description = "Probe: would the other servers named keep a quorum without this one?")
    @Nullable
    String toStop;

    @Mixin
    HelpOption help = new HelpOption();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws InterruptedException {
        long probes = Stream.of(alive, ready, toStop != null).filter(set -> set).count();
        if (probes > 1) {
            throw new IllegalArgumentException("choose one of --alive, --ready and --safe-to-stop");
        }
        if (!named.isEmpty()) {
            String before = servers.connectString == null ? "" : servers.connectString + ",";
            servers.connectString = before + String.join(",", named);
        }
        List<Endpoint> endpoints = servers.endpoints();
        StatusReader reader = servers.reader();
        PrintWriter out = spec.commandLine().getOut();
        while (true) {
            EnsembleStatus status = servers.read(reader, endpoints);
            Verdict verdict = judge(status);
            if (json) {
                out.println(StatusJson.render(status, verdict));
            } else if (probes > 0) {
                out.println(verdict.reason());
            } else {
                out.print((watch ? Terminal.newFrame() : "") + StatusTable.render(status));
                if (!servers.given() && status.servers().stream().noneMatch(ServerStatus::alive)) {
                    out.println("Start an ensemble with `orca up`, or name the servers.");
                }
            }
            out.flush();
            // A closed pipe shows only on the stream itself.
            if (!watch || System.out.checkError()) {
                return verdict.yes() ? ExitCode.OK : ExitCode.SOFTWARE;
            }
            Thread.sleep(WATCH_INTERVAL.toMillis());
        }
    }

    private Verdict judge(EnsembleStatus status) {
        if (toStop != null) {
            return status.safeToStop(find(status, toStop));
        }
        if (alive) {
            return status.alive();
        }
        return ready ? status.ready() : status.healthy();
    }

    private static ServerStatus find(EnsembleStatus status, String name) {
        boolean byId = name.matches("\\d+");
        return status.servers().stream()
                .filter(server -> byId
                        ? server.id().map(String::valueOf).orElse("").equals(name)
                        : server.endpoint().equals(Endpoint.parse(name)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        byId
                                ? "no server answered with id " + name + "; name it as HOST:PORT"
                                : "name all the servers of the ensemble, " + name + " among them"));
    }
}
