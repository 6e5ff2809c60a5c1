package dev.orca.cli;

import picocli.CommandLine.Option;

/** {@code --help}, for a subcommand. */
final class HelpOption {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean requested;
}
