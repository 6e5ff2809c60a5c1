package dev.orca.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orca.cli.remote.OperatorSession;
import dev.orca.cli.status.Table;
import dev.orca.client.Child;
import dev.orca.client.OrcaClient;
import dev.orca.client.Query;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca query}. */
@Command(
        name = "query",
        description = "List a znode's children, however many, filtered by name or by a field of JSON values.",
        sortOptions = false)
final class QueryCommand implements Callable<Integer> {
    /** What to show beside each name. */
    enum Part {
        DATA,
        STAT
    }

    @Parameters(paramLabel = "PATH", description = "The parent.")
    String path = "";

    @Option(
            names = "--where",
            paramLabel = "FIELD:VALUE",
            description = "Such as state:failed, or owner.id:7. May be repeated.")
    List<String> conditions = new ArrayList<>();

    @Option(names = "--prefix", paramLabel = "TEXT", description = "Only names that start so.")
    String prefix = "";

    @Option(names = "--after", paramLabel = "NAME", description = "Only later names.")
    String after = "";

    @Option(names = "--limit", paramLabel = "N", description = "Stop after so many. Default: all.")
    long limit = Long.MAX_VALUE;

    @Option(names = "--with", paramLabel = "data|stat", split = ",", description = "Also show each value, or stat.")
    Set<Part> parts = EnumSet.noneOf(Part.class);

    @Option(names = "--json", description = "Print a line of JSON for each child, with its value in base64.")
    boolean json;

    @Mixin
    OperatorOptions options = new OperatorOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    private final ObjectMapper mapper = new ObjectMapper();

    @Override
    public Integer call() throws IOException, InterruptedException, KeeperException {
        Query query = query();
        PrintWriter out = spec.commandLine().getOut();
        try (OperatorSession session = options.connect().openAny();
                OrcaClient client = OrcaClient.over(session.client())) {
            // A closed pipe shows only on the stream itself.
            for (Iterator<Child> found = client.query(query).limit(limit).iterator();
                    !System.out.checkError() && found.hasNext(); ) {
                out.println(json ? asJson(found.next()) : asText(found.next()));
            }
        }
        return ExitCode.OK;
    }

    private Query query() {
        if (limit < 1) {
            throw new IllegalArgumentException("--limit must be at least 1");
        }
        Query query = Query.childrenOf(options.servers.underChroot(path))
                .prefix(prefix)
                .after(after)
                .pageSize((int) Math.min(limit, dev.orca.query.Query.MAX_LIMIT));
        for (String condition : conditions) {
            String[] sides = condition.split(":", 2);
            if (sides.length < 2) {
                throw new IllegalArgumentException("--where: expected FIELD:VALUE, found \"" + condition + "\"");
            }
            query = query.where(sides[0], sides[1]);
        }
        query = parts.contains(Part.DATA) ? query.withData() : query;
        return parts.contains(Part.STAT) ? query.withStat() : query;
    }

    private String asJson(Child child) {
        ObjectNode line = mapper.createObjectNode().put("name", child.name());
        if (parts.contains(Part.DATA)) {
            line.put("data", child.data());
        }
        if (parts.contains(Part.STAT)) {
            line.set("stat", mapper.valueToTree(child.stat()));
        }
        return line.toString();
    }

    private String asText(Child child) {
        StringBuilder line = new StringBuilder(Table.printable(child.name()));
        Stat stat = child.stat();
        if (stat != null) {
            line.append("\tversion=%d bytes=%d children=%d mzxid=0x%x mtime=%s"
                    .formatted(
                            stat.getVersion(),
                            stat.getDataLength(),
                            stat.getNumChildren(),
                            stat.getMzxid(),
                            Instant.ofEpochMilli(stat.getMtime())));
        }
        byte[] data = child.data();
        return data == null
                ? line.toString()
                : line + "\t" + Table.printable(new String(data, UTF_8).replaceAll("\\s", " "));
    }
}
