package dev.orca.cli;

import dev.orca.cli.status.Endpoint;
import dev.orca.cli.status.EnsembleStatus;
import dev.orca.cli.status.ServerStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.zookeeper.ZooKeeperMain;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code orca cli}. */
@Command(name = "cli", description = "Open ZooKeeper's shell, or run one of its commands.", sortOptions = false)
final class ShellCommand implements Callable<Integer> {
    @Mixin
    ServerOptions servers = new ServerOptions();

    @Parameters(paramLabel = "COMMAND", description = "Such as `ls /` or `get -s /hello`.")
    List<String> command = new ArrayList<>();

    @Mixin
    HelpOption help = new HelpOption();

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Endpoint> endpoints = servers.endpoints();
        // Left to itself, the shell would retry in silence.
        EnsembleStatus status = servers.reader().read(endpoints);
        if (status.servers().stream().noneMatch(this::wouldServe)) {
            throw new Failure(
                    status.whyNoneTakesClients() + (servers.given() ? "" : "; start an ensemble with `orca up`"));
        }

        List<String> args = new ArrayList<>(List.of(
                "-server",
                status.servers().stream()
                                .filter(server -> !server.isWitness())
                                .map(server -> server.endpoint().toString())
                                .collect(Collectors.joining(","))
                        + servers.chroot()));
        if (!readOnly()) {
            // Keeps the report of the connection out of the middle of the command's output.
            args.add("-waitforconnection");
        }
        args.addAll(command);
        ZooKeeperMain.main(args.toArray(String[]::new));
        return ExitCode.OK;
    }

    private boolean wouldServe(ServerStatus server) {
        return readOnly() ? server.alive() && !server.isWitness() : server.takesClients();
    }

    private boolean readOnly() {
        return command.stream().takeWhile(word -> word.startsWith("-")).anyMatch("-r"::equals);
    }
}
