package dev.orca.cli;

import dev.orca.server.backup.Backup;
import dev.orca.server.config.ConfigMistake;
import dev.orca.server.config.ZooCfg;
import dev.orca.server.storage.verify.DataFolderCheck.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca check}. */
@Command(
        name = "check",
        description = "Say what a zoo.cfg promises, or look for damage in a data folder or a backup. Changes nothing.")
final class CheckCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "ZOO_CFG|DATADIR|BACKUP", description = "The file or folder to check.")
    Path path = Path.of("");

    @Parameters(
            index = "1..*",
            paramLabel = "ZOO_CFG",
            description = "Those of other servers, which say who is a witness.")
    List<Path> others = new ArrayList<>();

    @Option(names = "--witnesses", paramLabel = "ID", split = ",", description = "The servers that are witnesses.")
    Set<Long> witnesses = new TreeSet<>();

    @Option(names = "--data-log-dir", paramLabel = "FOLDER", description = "The dataLogDir, if it is not the DATADIR.")
    @Nullable
    Path dataLogDir;

    @Mixin
    HelpOption help = new HelpOption();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        for (Path named : paths()) {
            if (!Files.exists(named)) {
                throw new IllegalArgumentException(named + ": no such file or folder");
            }
        }
        if (dataLogDir != null && !(Files.isDirectory(path) && Files.isDirectory(dataLogDir))) {
            throw new IllegalArgumentException(
                    "with --data-log-dir, both " + path + " and " + dataLogDir + " must be folders");
        }
        boolean backup = Files.isRegularFile(path) && new BackupFile(path).looksLikeOne();
        if ((backup || paths().stream().anyMatch(Files::isDirectory)) && !(others.isEmpty() && witnesses.isEmpty())) {
            throw new IllegalArgumentException("check one folder or backup at a time, and without --witnesses");
        }
        if (Files.isDirectory(path)) {
            return checkData();
        }
        return backup ? checkBackup() : checkConfig();
    }

    private List<Path> paths() {
        return Stream.concat(Stream.of(path), others.stream()).distinct().toList();
    }

    private int checkBackup() throws IOException {
        Backup backup =
                new BackupFile(path).verify(new Progress(spec.commandLine().getErr()));
        spec.commandLine().getOut().println(path + " is a sound backup: " + BackupFile.describe(backup.contents()));
        if (!backup.isExact()) {
            spec.commandLine().getOut().println("  warning: " + BackupFile.INEXACT);
        }
        return ExitCode.OK;
    }

    private int checkData() throws IOException {
        Report report = new DataFolders(path, dataLogDir == null ? path : dataLogDir).inspect();
        report.lines().forEach(spec.commandLine().getOut()::println);
        return report.damaged() ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private int checkConfig() {
        try {
            List<ZooCfg> files = paths().stream()
                    .map(file -> apart(() -> ZooCfg.inspect(file)))
                    .toList();
            Layout layout = Layout.of(files, witnesses);
            layout.requireDataQuorum();
            for (Path file : paths()) {
                apart(() -> new ConfigReport(ZooCfg.inspect(file), layout).lines())
                        .forEach(spec.commandLine().getOut()::println);
            }
            return ExitCode.OK;
        } catch (ConfigMistake mistake) {
            // Bare, so that an editor can jump to the line.
            spec.commandLine().getErr().println(mistake.getMessage());
            if (!path.toString().matches(".*\\.(cfg|conf|properties)")) {
                spec.commandLine()
                        .getErr()
                        .println(path + ": it is no backup either, since it does not begin as a snapshot");
            }
            return ExitCode.SOFTWARE;
        }
    }

    /** Reading a zoo.cfg sets system properties, which the next must not find. */
    private static <T> T apart(Supplier<T> reading) {
        Properties before = (Properties) System.getProperties().clone();
        try {
            return reading.get();
        } finally {
            System.setProperties(before);
        }
    }
}
