package dev.orca.cli;

import dev.orca.bench.BenchCommand;
import dev.orca.faults.FaultsCommand;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. Whatever goes wrong in a subcommand ends here, as one line and an exit code. */
@Command(
        name = "orca",
        description = "A drop-in Apache ZooKeeper. Start with `orca up`.",
        footer = "%nExit codes: 0 fine, 1 a finding or failure, 2 bad usage.",
        mixinStandardHelpOptions = true,
        versionProvider = OrcaCommand.Version.class,
        subcommands = {
            UpCommand.class,
            StatusCommand.class,
            ShellCommand.class,
            CheckCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            LeaderCommand.class,
            MemberCommand.class,
            DuCommand.class,
            TopCommand.class,
            QueryCommand.class,
            IndexCommand.class,
            RecoverCommand.class,
            BenchCommand.class,
            FaultsCommand.class,
            HelpCommand.class,
        })
public final class OrcaCommand {
    private static final String DEBUG_PROPERTY = "orca.debug";

    private OrcaCommand() {}

    public static void main(String[] args) {
        if (!Boolean.getBoolean(DEBUG_PROPERTY)) {
            // Commands report for themselves, and Log4j2 would double the time that a probe takes.
            System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
            System.setProperty("slf4j.internal.verbosity", "ERROR");
        }
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        CommandLine orca = new CommandLine(new OrcaCommand())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, args) -> reportUsage(e))
                .setExecutionExceptionHandler(OrcaCommand::reportFailure);
        // From its first word on, the rest of the line belongs to ZooKeeper's shell.
        Objects.requireNonNull(orca.getSubcommands().get("cli"))
                .setStopAtPositional(true)
                .setUnmatchedOptionsArePositionalParams(true);
        return orca;
    }

    private static int reportUsage(ParameterException e) {
        CommandLine command = e.getCommandLine();
        if (command.getParent() == null
                && command.getParseResult().originalArgs().isEmpty()) {
            command.usage(command.getErr());
            return ExitCode.USAGE;
        }
        List<String> near = e instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        String advice = near.isEmpty() ? "" : "; did you mean " + near.get(0) + "?";
        report(command, e.getMessage() + advice);
        return ExitCode.USAGE;
    }

    private static int reportFailure(Exception e, CommandLine command, ParseResult parsed) {
        if (Boolean.getBoolean(DEBUG_PROPERTY)) {
            e.printStackTrace(command.getErr());
        }
        report(command, e.getMessage() == null ? e.toString() : e.getMessage());
        return e instanceof IllegalArgumentException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    private static void report(CommandLine command, String line) {
        command.getErr().println(command.getCommandSpec().qualifiedName() + ": " + line.replaceAll("\\p{Cc}+", " "));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String own = OrcaCommand.class.getPackage().getImplementationVersion();
            return new String[] {
                "Orca " + (own == null ? "(not packaged)" : own) + ", on Apache ZooKeeper "
                        + org.apache.zookeeper.Version.getVersion().replaceFirst("-.*", "")
            };
        }
    }
}
