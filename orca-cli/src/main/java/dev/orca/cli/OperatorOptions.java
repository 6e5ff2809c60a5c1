package dev.orca.cli;

import dev.orca.cli.remote.Credential;
import dev.orca.cli.remote.Servers;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What every command that acts on a running ensemble takes. */
final class OperatorOptions {
    @Mixin
    ServerOptions servers = new ServerOptions();

    @Option(
            names = "--auth-file",
            paramLabel = "FILE",
            description =
                    "Credentials, as a line such as `digest USER:PASSWORD`. Not needed by one who can write to the data folder of --config or --dir.")
    @Nullable
    Path authFile;

    @Mixin
    HelpOption help = new HelpOption();

    Servers connect() {
        return servers.reach(authFile == null ? List.of() : Credential.readAll(authFile));
    }
}
