package dev.orca.cli;

import dev.orca.cli.remote.OperatorSession;
import dev.orca.cli.remote.OperatorSession.DisconnectedException;
import dev.orca.cli.remote.Servers;
import dev.orca.cli.remote.Survey;
import dev.orca.cli.status.Endpoint;
import dev.orca.cli.status.ReserveStatus;
import dev.orca.cli.status.ServerStatus;
import dev.orca.cli.status.Table;
import dev.orca.core.Zxids;
import dev.orca.server.admin.OperatorMessage;
import dev.orca.server.admin.Verb;
import dev.orca.server.backup.Backup;
import dev.orca.server.backup.Contents;
import dev.orca.server.backup.Seed;
import dev.orca.server.config.ZooCfg;
import dev.orca.server.storage.folder.DataFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca restore}. */
@Command(
        name = "restore",
        description = "Replace the whole ensemble's tree by a backup, after asking; or seed a new server's folder.",
        sortOptions = false)
final class RestoreCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration POLL = Duration.ofMillis(200);

    private static final String CONSEQUENCES = """
            Every server will take the backup's tree, and what was written since is in no tree then.
            Every session ends, and no ephemeral node is restored, so nobody holds a lock afterwards.""";

    @Parameters(paramLabel = "FILE", description = "A backup, or any snapshot of ZooKeeper's.")
    Path file = Path.of("");

    @Option(names = "--yes", description = "Do not ask.")
    boolean yes;

    @Option(
            names = "--into",
            paramLabel = "ZOO_CFG|DATADIR",
            description = "Seed this empty, stopped server, and talk to no other. Do it for each server.")
    @Nullable
    Path into;

    @Mixin
    OperatorOptions options = new OperatorOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException(file + ": no such file");
        }
        if (into != null && options.servers.given()) {
            throw new IllegalArgumentException("--into talks to no server, so name none");
        }
        Progress progress = new Progress(spec.commandLine().getErr());
        List<Object> shown = new BackupFile(file).identity();
        Backup backup = new BackupFile(file).verify(progress);
        out().println("The backup:    " + BackupFile.describe(backup.contents()));
        if (!backup.isExact()) {
            out().println("               " + BackupFile.INEXACT);
        }
        if (into != null) {
            seed(backup, into);
        } else {
            restore(options.connect(), shown, progress);
        }
        return ExitCode.OK;
    }

    private void seed(Backup backup, Path server) throws IOException {
        if (!Files.exists(server)) {
            throw new IllegalArgumentException(server + ": no such file or folder");
        }
        if (!Files.isDirectory(server) && ZooCfg.inspect(server).orca().witness()) {
            throw new Failure("nothing was changed: a witness holds no tree; seed the others, and start it empty");
        }
        DataFolders named =
                Files.isDirectory(server) ? new DataFolders(server, server) : DataFolders.of(ZooCfg.inspect(server));
        DataFolder folder = new DataFolder(named.dataDir(), named.dataLogDir());
        Optional<Path> obstacle = Seed.obstacle(folder);
        if (obstacle.isPresent()) {
            throw new Failure(
                    "nothing was changed: " + obstacle.get() + " is not empty; stop the server and move that away");
        }
        try {
            out().printf(
                            "Seeded %s, from zxid 0x%x on and without ephemerals.%n",
                            folder.dataDir(), Seed.plant(backup, folder));
        } catch (AccessDeniedException e) {
            throw new Failure(e.getFile() + ": permission denied; run this as the server's user");
        }
        out().println("Seed every other server from the same file, and then start them.");
    }

    private void restore(Servers servers, List<Object> shown, Progress progress)
            throws IOException, InterruptedException {
        Survey before;
        Contents replaced;
        String id;
        Endpoint leader;
        boolean answered = true;
        try (OperatorSession session = servers.openLeader()) {
            replaced = session.ask(Verb.CONTENTS, Contents.class);
            before = servers.survey();
            show(replaced, before);
            if (!yes) {
                Terminal.confirm(out(), "restore");
            }
            leader = session.endpoint();
            id = upload(session, progress);
            // A scheduled backup may have come while the question stood, and holds the very mistake to be undone.
            if (!new BackupFile(file).identity().equals(shown)) {
                throw new Failure("nothing was changed: " + file + " has been replaced since it was shown");
            }
            try {
                session.ask(Verb.RESTORE_END, Long.class);
            } catch (DisconnectedException e) {
                answered = false;
            }
        }
        if (!answered) {
            awaitOutcome(servers, leader, id, progress);
        }
        // The leader has a quorum, which may not be all.
        Survey after = servers.await(before, PATIENCE, now -> {
            List<Long> behind = before.serving().stream()
                    .filter(server -> now.answer(server).isPresent() && !servesNewTree(now, server, replaced))
                    .toList();
            progress.report(() -> "A quorum has it; waiting for servers " + behind);
            return behind.isEmpty();
        });
        Set<Long> absent = new TreeSet<>(before.members().byId().keySet());
        absent.removeIf(server -> servesNewTree(after, server, replaced));
        out().println("Restored." + (absent.isEmpty() ? "" : " Servers " + absent + " take it when they return."));
    }

    /** By epoch, since writes went on in the old tree after it was shown. */
    private static boolean servesNewTree(Survey survey, long server, Contents replaced) {
        return survey.serving().contains(server)
                && (survey.witnesses().contains(server) || survey.epochOf(server) > Zxids.epoch(replaced.zxid()));
    }

    private void show(Contents replaced, Survey ensemble) {
        for (ServerStatus server : ensemble.answers().values()) {
            if (server.isZooKeeper()) {
                throw new Failure(
                        "nothing was changed: " + server.endpoint() + " runs ZooKeeper; swap it for Orca first");
            }
        }
        if (ensemble.status()
                .leader()
                .flatMap(ServerStatus::reserve)
                .filter(ReserveStatus::needed)
                .isPresent()) {
            throw new Failure("nothing was changed: a witness holds no tree, so a quorum of data voters must be up");
        }
        out().println("It replaces:   " + BackupFile.describe(replaced));
        out().println("On:            "
                + ensemble.answers().values().stream()
                        .filter(one -> !one.isWitness())
                        .map(one -> one.endpoint().toString())
                        .collect(Collectors.joining(", ")));
        out().println(CONSEQUENCES);
    }

    private String upload(OperatorSession session, Progress progress) throws IOException, InterruptedException {
        String id = session.ask(Verb.RESTORE, String.class);
        try (InputStream in = new BackupFile(file).open()) {
            long sent = 0;
            for (byte[] part = in.readNBytes(OperatorMessage.PART_BYTES);
                    part.length > 0;
                    part = in.readNBytes(OperatorMessage.PART_BYTES)) {
                session.call(Verb.RESTORE_PART, part);
                sent += part.length;
                long soFar = sent;
                progress.report(() -> "Sent " + Table.bytes(soFar) + " to " + session.endpoint());
            }
        } catch (DisconnectedException e) {
            throw new Failure("nothing was changed: " + e.getMessage());
        }
        return id;
    }

    private static void awaitOutcome(Servers servers, Endpoint leader, String id, Progress progress)
            throws IOException, InterruptedException {
        for (long start = System.nanoTime();
                System.nanoTime() - start < PATIENCE.toNanos();
                Thread.sleep(POLL.toMillis())) {
            progress.report(() -> "Waiting for a quorum to take it");
            ServerStatus status = servers.statusOf(leader);
            if (status.ready()) {
                OperatorSession session;
                try {
                    session = servers.open(leader);
                } catch (IOException e) {
                    // Every client reconnects now, so a slow answer says nothing about the restore.
                    continue;
                }
                try (session) {
                    session.call(Verb.RESTORE_OUTCOME, id, Long.class);
                    return;
                } catch (DisconnectedException e) {
                    // Asked again.
                } catch (IOException e) {
                    String cause = String.valueOf(e.getMessage());
                    throw new Failure(
                            cause.contains("nothing was restored")
                                    ? cause
                                    : cause + ". The ensemble may have either tree; restore again");
                }
            } else if (status.refusesConnections()) {
                break;
            }
        }
        throw new Failure(
                leader
                        + " has not come back, so the restore may or may not take effect. Start it, see `orca status`, and restore again");
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
