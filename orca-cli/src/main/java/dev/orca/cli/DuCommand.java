package dev.orca.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orca.cli.remote.OperatorSession;
import dev.orca.cli.status.Table;
import dev.orca.server.admin.Sizes;
import dev.orca.server.admin.Verb;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca du}. */
@Command(name = "du", description = "Show the largest subtrees.", sortOptions = false)
final class DuCommand implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "PATH", description = "Look below this znode. Default: /.")
    String path = "/";

    @Option(names = "--depth", paramLabel = "N", description = "How many levels to list. Default: 1.")
    int depth = 1;

    @Option(names = "--limit", paramLabel = "N", description = "How many rows. Default: 20.")
    int limit = 20;

    @Option(names = "--by-count", description = "Order by the number of znodes, and not by bytes.")
    boolean byCount;

    @Option(names = "--json", description = "Print one line of JSON.")
    boolean json;

    @Mixin
    OperatorOptions options = new OperatorOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (depth < 1 || depth > Sizes.MAX_DEPTH || limit < 1 || limit > Sizes.MAX_ROWS) {
            throw new IllegalArgumentException(
                    "--depth must be from 1 to " + Sizes.MAX_DEPTH + ", and --limit from 1 to " + Sizes.MAX_ROWS);
        }
        String top = options.servers.underChroot(path);
        Sizes sizes;
        try (OperatorSession session = options.connect().openAny()) {
            session.sync();
            sizes = session.call(Verb.DU, new Sizes.Query(top, depth, limit, byCount), Sizes.class);
        }
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(new ObjectMapper().writeValueAsString(sizes));
            return ExitCode.OK;
        }
        Table table = new Table("VALUES", "ZNODES", "PATH");
        sizes.largest().forEach(one -> table.add(Table.bytes(one.bytes()), Table.count(one.znodes()), one.path()));
        out.print(table.add(
                Table.bytes(sizes.total().bytes()),
                Table.count(sizes.total().znodes()),
                sizes.total().path() + " in all"));
        if (sizes.unreadable() > 0) {
            out.println("\nYou may not read " + Table.count(sizes.unreadable())
                    + " of these znodes. Their values, and all below them, are left out.");
        }
        out.flush();
        return ExitCode.OK;
    }
}
