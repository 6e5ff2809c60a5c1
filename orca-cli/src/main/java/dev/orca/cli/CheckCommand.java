package dev.orca.cli;

import dev.orca.server.config.ConfigMistake;
import dev.orca.server.config.ZooCfg;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca check}. */
@Command(name = "check", description = "Validate a zoo.cfg and say what it promises. Changes nothing.")
final class CheckCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ZOO_CFG", description = "The file to check.")
    Path path = Path.of("");

    @Mixin
    HelpOption help = new HelpOption();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() {
        if (!Files.exists(path)) {
            throw new IllegalArgumentException(path + ": no such file or folder");
        }
        return checkConfig();
    }

    private int checkConfig() {
        try {
            new ConfigReport(ZooCfg.inspect(path))
                    .lines()
                    .forEach(spec.commandLine().getOut()::println);
            return ExitCode.OK;
        } catch (ConfigMistake mistake) {
            // Bare, so that an editor can jump to the line.
            spec.commandLine().getErr().println(mistake.getMessage());
            return ExitCode.SOFTWARE;
        }
    }
}
