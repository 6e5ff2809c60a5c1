package dev.orca.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orca.cli.remote.Members;
import dev.orca.cli.remote.Survey;
import dev.orca.cli.status.ServerStatus;
import dev.orca.cli.status.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import org.apache.zookeeper.server.quorum.QuorumPeer.LearnerType;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca member}. */
@Command(name = "member", description = "List, add, remove or replace servers, without costing the quorum.")
final class MemberCommand {
    private static final String LINE = "Such as 'server.4=HOST:2888:3888;2181', in quotes.";
    private static final String WAIT = "How long the new server may take to start and catch up. Default: 600.";

    @Mixin
    HelpOption help = new HelpOption();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Command(name = "list", description = "Show each member, and how many voters may fail.", sortOptions = false)
    int list(
            @Option(names = "--json", description = "Print one line of JSON.") boolean json,
            @Mixin OperatorOptions options)
            throws IOException, InterruptedException {
        Survey survey = options.connect().survey();
        Members members = survey.members();
        if (members.byId().isEmpty()) {
            throw new Failure("a standalone server has no members");
        }
        Table table = new Table("ID", "KIND", "ROLE", "LAG", "CLIENTS AT", "LINE");
        ObjectNode root =
                JsonNodeFactory.instance.objectNode().put("version", "0x" + Long.toHexString(members.version()));
        ArrayNode rows = root.putArray("members");
        for (QuorumServer member : members.byId().values()) {
            Optional<ServerStatus> answer = survey.answer(member.id);
            String kind = member.type == LearnerType.PARTICIPANT ? "voter" : "observer";
            boolean witness = survey.witnesses().contains(member.id);
            String role = answer.map(ServerStatus::role).orElse("down");
            Optional<Long> lag = answer.flatMap(survey.status()::lag);
            Optional<String> address = answer.map(one -> one.endpoint().toString());
            table.add(
                    member.id,
                    kind + (witness ? ", witness" : ""),
                    role,
                    lag.map(String::valueOf).orElse("-"),
                    address.orElse("-"),
                    Members.line(member));
            rows.addObject()
                    .put("id", member.id)
                    .put("kind", kind)
                    .put("witness", witness)
                    .put("role", role)
                    .put("lag", lag.orElse(null))
                    .put("address", address.orElse(null))
                    .put("line", Members.line(member));
        }
        String margin = members.weighted() ? "" : "\n" + Majority.of(survey).describe();
        out().println(json ? root.toString() : (table + margin).stripTrailing());
        return ExitCode.OK;
    }

    @Command(
            name = "add",
            description = "Add a server as an observer, and make it a voter once it has caught up.",
            sortOptions = false)
    int add(
            @Parameters(paramLabel = "LINE", description = LINE + " With :observer after the ports it stays one.")
                    String line,
            @Option(names = "--wait", paramLabel = "SECONDS", defaultValue = "600", description = WAIT) int waitSeconds,
            @Mixin OperatorOptions options)
            throws IOException, InterruptedException {
        return change(options, Members.parseLine(line), null, waitSeconds);
    }

    @Command(name = "remove", description = "Take a server out of the ensemble.", sortOptions = false)
    int remove(@Parameters(paramLabel = "ID") long id, @Mixin OperatorOptions options)
            throws IOException, InterruptedException {
        return change(options, null, id, 0);
    }

    @Command(
            name = "replace",
            description = "Add a server, and give it another's vote once it has caught up.",
            sortOptions = false)
    int replace(
            @Parameters(index = "0", paramLabel = "ID", description = "The server that goes.") long id,
            @Parameters(index = "1", paramLabel = "LINE", description = LINE) String line,
            @Option(names = "--wait", paramLabel = "SECONDS", defaultValue = "600", description = WAIT) int waitSeconds,
            @Mixin OperatorOptions options)
            throws IOException, InterruptedException {
        return change(options, Members.parseLine(line), id, waitSeconds);
    }

    private int change(OperatorOptions options, @Nullable QuorumServer joining, @Nullable Long leaving, int waitSeconds)
            throws IOException, InterruptedException {
        if (waitSeconds < 0) {
            throw new IllegalArgumentException("--wait must not be negative");
        }
        new MemberChange(
                        options.connect(),
                        out(),
                        new Progress(spec.commandLine().getErr()),
                        Duration.ofSeconds(waitSeconds))
                .run(joining, leaving);
        return ExitCode.OK;
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
