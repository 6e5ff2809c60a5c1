package dev.orca.cli;

import dev.orca.cli.status.Endpoint;
import dev.orca.cli.status.EnsembleStatus;
import dev.orca.cli.status.ServerStatus;
import dev.orca.cli.status.StatusReader;
import dev.orca.cli.status.StatusTable;
import dev.orca.server.config.ZooCfg;
import dev.orca.server.recovery.LossConsent;
import dev.orca.server.storage.folder.Refusals;
import dev.orca.server.storage.verify.DataFolderCheck.Report;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca recover}. Its only act is a file in a data folder, so it takes access to one. */
@Command(
        name = "recover",
        description = "Resume servers that wait after a power loss, for lost data, or because their histories differ.",
        sortOptions = false)
final class RecoverCommand implements Callable<Integer> {
    private static final Duration RESUME_TIMEOUT = Duration.ofSeconds(90);
    private static final Duration POLL = Duration.ofMillis(250);
    private static final String CONSEQUENCES = """
            Accepting the loss resumes from the most complete log among the servers that are up. The last
            acknowledged writes may be gone for good, and every client session expires, with its ephemeral nodes.""";
    private static final String JOINING = """
            Accepting the loss makes this server take the others' data. Writes that only it has are then in no tree.
            Its logs and snapshots stay in version-2 as discarded.*, until you delete them.""";
    private static final String DISCARDING = """
            This server will set all its data aside, and take that of a server which has some. Writes that only it has
            are then in no tree. Its logs and snapshots stay in version-2 as discarded.*, until you delete them.""";

    @Parameters(
            arity = "0..1",
            paramLabel = "ZOO_CFG|DATADIR",
            description = "One server on this machine. Default: the ensemble of `orca up`.")
    @Nullable
    Path server;

    @Option(
            names = "--accept-loss",
            description = "Resume, after asking. Without it, only show what each server holds.")
    boolean acceptLoss;

    @Option(
            names = "--discard",
            description = "Give up this server's data, after asking, so that another server's is used. Stop it first.")
    boolean discard;

    @Option(names = "--yes", description = "Do not ask.")
    boolean yes;

    @Mixin
    ServerOptions servers = new ServerOptions();

    @Mixin
    HelpOption help = new HelpOption();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path path = server == null ? servers.config : server;
        if (discard && (acceptLoss || path == null)) {
            throw new IllegalArgumentException(
                    "--discard takes one server's zoo.cfg or data folder, and no --accept-loss");
        }
        if (path == null) {
            return recoverUpEnsemble();
        }
        if (!Files.isDirectory(path) && !servers.given()) {
            servers.config = path;
        }
        DataFolders folders =
                Files.isDirectory(path) ? new DataFolders(path, path) : DataFolders.of(ZooCfg.inspect(path));
        if (!Files.isDirectory(folders.dataDir().resolve("orca"))) {
            throw new IllegalArgumentException(
                    folders.dataDir() + " is not the data folder of an Orca server, or is closed to you");
        }
        List<Endpoint> endpoints = servers.given() ? servers.endpoints() : List.of();
        EnsembleStatus status = servers.read(servers.reader(), endpoints);
        return discard ? discard(folders, status) : recover(List.of(folders), status);
    }

    private int discard(DataFolders folders, EnsembleStatus status) throws IOException {
        if (status.servers().stream().anyMatch(ServerStatus::ready)
                && folders.refusal().isEmpty()) {
            throw new Failure("nothing was changed: the ensemble is serving; stop the servers whose data is to go");
        }
        folders.inspect().lines().forEach(out()::println);
        out().println(DISCARDING);
        confirm();
        grant(folders.dataDir(), LossConsent::grantDiscard);
        out().println(
                        "Accepted. It applies when this server next looks for a leader. A server that is serving ignores it.");
        return ExitCode.OK;
    }

    /** For servers that keep out of an ensemble which serves without the data that they have. */
    private int giveWay(List<DataFolders> refusing, EnsembleStatus status) throws IOException, InterruptedException {
        for (DataFolders folders : refusing) {
            out().println(folders.dataDir() + " is fenced: " + folders.refusal().orElse("") + ".");
        }
        out().println(acceptLoss ? JOINING : Refusals.WAYS_OUT + ".");
        if (!acceptLoss) {
            return ExitCode.SOFTWARE;
        }
        confirm();
        refusing.forEach(folders -> grant(folders.dataDir(), LossConsent::grant));
        return awaitService(status);
    }

    private int recoverUpEnsemble() throws IOException, InterruptedException {
        UpFolder folder = servers.upFolder()
                .orElseThrow(() ->
                        new IllegalArgumentException("name the zoo.cfg or data folder of a server on this machine"));
        EnsembleStatus status = servers.reader().read(folder.endpoints());
        // A consent left with a server that is down could lie in wait for a later power loss.
        List<DataFolders> running = IntStream.range(0, status.servers().size())
                .filter(index -> status.servers().get(index).alive())
                .mapToObj(folder.dataDirs()::get)
                .map(dataDir -> new DataFolders(dataDir, dataDir))
                .toList();
        if (running.isEmpty()) {
            throw new Failure("no server is running; start them with `orca up`, which may be all that they need");
        }
        return recover(running, status);
    }

    private int recover(List<DataFolders> local, EnsembleStatus status) throws IOException, InterruptedException {
        if (!status.servers().isEmpty()) {
            out().println(StatusTable.render(status));
        }
        List<DataFolders> refusing = new ArrayList<>();
        for (DataFolders folders : local) {
            folders.refusal().ifPresent(reason -> refusing.add(folders));
        }
        if (!refusing.isEmpty()) {
            return giveWay(refusing, status);
        }
        if (status.servers().stream().anyMatch(ServerStatus::ready)) {
            return nothingToRecover("the ensemble is serving");
        }
        if (status.servers().stream().anyMatch(one -> one.id().isPresent())) {
            if (status.servers().stream().allMatch(one -> one.waiting().isEmpty())) {
                throw new Failure(
                        "no server is waiting for intact servers; start the others, and let them hold an election");
            }
        } else if (!showFolders(local)) {
            return nothingToRecover("this server is intact; if the ensemble waits, run this on a recovering server");
        }
        status.servers().stream()
                .filter(one -> !one.alive())
                .forEach(one ->
                        out().println(one.endpoint() + " is down. Start it first if you can: it may hold more."));
        out().println(CONSEQUENCES);
        if (!acceptLoss) {
            out().println("To accept that, run this again with --accept-loss.");
            return ExitCode.SOFTWARE;
        }
        confirm();
        local.forEach(folders -> grant(folders.dataDir(), LossConsent::grant));
        long abstaining = status.servers().stream()
                .filter(one -> one.waiting()
                        .filter(why -> why.startsWith("this server is"))
                        .isPresent())
                .count();
        if (abstaining > local.size()) {
            out().println(abstaining
                    + " servers are fenced or empty. Run this on more of them, until a quorum can vote.");
        }
        return awaitService(status);
    }

    private int nothingToRecover(String reason) {
        if (acceptLoss) {
            throw new Failure("nothing was changed: " + reason);
        }
        out().println("Nothing to recover: " + reason + ".");
        return ExitCode.OK;
    }

    /** For when no server can be asked. Returns whether any of them may be recovering or damaged. */
    private boolean showFolders(List<DataFolders> local) throws IOException {
        boolean anySuspect = false;
        for (DataFolders folders : local) {
            Report report = folders.inspect();
            report.lines().forEach(out()::println);
            anySuspect |= report.damaged() || !folders.markerIsClear();
        }
        return anySuspect;
    }

    private void confirm() throws IOException {
        if (!yes) {
            Terminal.confirm(out(), "accept the loss");
        }
    }

    private interface Consent {
        void writeTo(Path dataDir) throws IOException;
    }

    private static void grant(Path dataDir, Consent consent) {
        try {
            consent.writeTo(dataDir);
        } catch (IOException e) {
            throw new Failure("cannot write to " + dataDir + "; run this as the server's user (" + e + ")");
        }
    }

    private int awaitService(EnsembleStatus before) throws InterruptedException {
        List<Endpoint> running = before.servers().stream()
                .filter(ServerStatus::alive)
                .map(ServerStatus::endpoint)
                .toList();
        if (running.isEmpty()) {
            out().println("Accepted. It applies once, when this server next takes part in an election.");
            return ExitCode.OK;
        }
        out().println("Accepted. Waiting for the servers ...");
        StatusReader reader = servers.reader();
        long start = System.nanoTime();
        EnsembleStatus status = reader.read(running);
        while (!status.ready().yes() && System.nanoTime() - start < RESUME_TIMEOUT.toNanos()) {
            Thread.sleep(POLL.toMillis());
            status = reader.read(running);
        }
        out().println();
        out().println(StatusTable.render(status));
        if (!status.ready().yes()) {
            throw new Failure("the consent stands, but after " + RESUME_TIMEOUT.toSeconds() + " seconds some are "
                    + status.ready().reason() + "; a damaged or emptied server needs a consent of its own");
        }
        out().println("The ensemble is serving.");
        return ExitCode.OK;
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
