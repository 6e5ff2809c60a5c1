package dev.orca.cli;

import dev.orca.cli.remote.OperatorSession;
import dev.orca.cli.remote.Servers;
import dev.orca.cli.status.Table;
import dev.orca.server.admin.Verb;
import dev.orca.server.backup.Backup;
import dev.orca.server.storage.folder.DataFolder;
import dev.orca.server.storage.folder.SteadyFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca backup}. */
@Command(
        name = "backup",
        description = "Save an exact copy of the tree. It replaces the file only once it is verified.",
        sortOptions = false)
final class BackupCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "In ZooKeeper's snapshot format; compressed if it ends in .gz.")
    Path file = Path.of("");

    @Mixin
    OperatorOptions options = new OperatorOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IllegalArgumentException(file + " is no regular file");
        }
        // `orca check` and `orca recover` take a zoo.cfg in this place.
        if (file.toString().endsWith(".cfg")) {
            throw new IllegalArgumentException(
                    "FILE is where the backup goes, and would replace " + file + "; name a zoo.cfg with --config");
        }
        Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        Servers servers = options.connect();
        Progress progress = new Progress(spec.commandLine().getErr());
        BackupFile next = new BackupFile(newFileBeside(target));
        try {
            long zxid = download(servers, next, progress);
            SteadyFile.force(next.path());
            Backup backup = next.verify(progress);
            if (!backup.isExact() || backup.zxid() > zxid) {
                throw new IOException("the copy differs from the server's tree");
            }
            if (Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(next.path(), Files.getPosixFilePermissions(target));
            }
            Files.move(next.path(), target, StandardCopyOption.ATOMIC_MOVE);
            SteadyFile.force(DataFolder.parentOf(target));
            spec.commandLine().getOut().println("Saved " + file + ": " + BackupFile.describe(backup.contents()));
            return ExitCode.OK;
        } finally {
            Files.deleteIfExists(next.path());
        }
    }

    /** Only its owner can read it. */
    private Path newFileBeside(Path target) {
        Path folder = DataFolder.parentOf(target);
        try {
            Path created = Files.createTempFile(folder, ".orca-", "-" + DataFolder.nameOf(file));
            created.toFile().deleteOnExit();
            return created;
        } catch (IOException e) {
            throw new Failure(Files.isDirectory(folder) ? "cannot write to " + folder : folder + ": no such folder");
        }
    }

    private static long download(Servers servers, BackupFile into, Progress progress)
            throws IOException, InterruptedException {
        try (OperatorSession session = servers.openAny();
                OutputStream out = into.create()) {
            // So that it has every write that was acknowledged before the command began.
            session.sync();
            long zxid = session.ask(Verb.BACKUP, Long.class);
            long received = 0;
            for (byte[] part = session.ask(Verb.BACKUP_PART, byte[].class);
                    part.length > 0;
                    part = session.ask(Verb.BACKUP_PART, byte[].class)) {
                out.write(part);
                received += part.length;
                long soFar = received;
                progress.report(() -> "Received " + Table.bytes(soFar) + " from " + session.endpoint());
            }
            return zxid;
        }
    }
}
