package dev.orca.faults;

import dev.orca.simulator.SimulateCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code orca faults}. */
@Command(
        name = "faults",
        description = "Breaks real servers under load, and checks what their clients were told.",
        subcommands = {RunCommand.class, RecheckCommand.class, TablesCommand.class, SimulateCommand.class})
public final class FaultsCommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        // The clients lose their connections all the time, and the history says so better than their logs.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        System.exit(new CommandLine(new FaultsCommand()).execute(arguments));
    }
}
