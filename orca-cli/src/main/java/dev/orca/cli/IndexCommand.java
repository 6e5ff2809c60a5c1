package dev.orca.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.orca.cli.remote.OperatorSession;
import dev.orca.cli.remote.Servers;
import dev.orca.cli.remote.Survey;
import dev.orca.cli.status.Table;
import dev.orca.query.BadQueryException;
import dev.orca.query.Declaration;
import dev.orca.query.Indexes;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.common.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca index}. An index is declared by a znode, so this needs only the rights on that. */
@Command(name = "index", description = "List, create or drop the indexes that speed up queries.")
final class IndexCommand {
    @Mixin
    HelpOption help = new HelpOption();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Command(
            name = "create",
            description = "Declare an index. Servers build it in the background.",
            sortOptions = false)
    int create(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", paramLabel = "PATH", description = "The parent of the znodes to index.")
                    String parent,
            @Parameters(index = "2", paramLabel = "FIELD", description = "Such as state, or owner.id.") String field,
            @Option(
                            names = "--on",
                            paramLabel = "ID",
                            split = ",",
                            description = "The servers that keep it. Default: all.")
                    @Nullable
                    Set<Long> on,
            @Mixin OperatorOptions options)
            throws IOException, InterruptedException, KeeperException {
        String path = pathOf(name);
        byte[] declaration =
                new Declaration(options.servers.underChroot(parent), field, on == null ? Set.of() : on).toJson();
        try {
            Declaration.parse(declaration);
        } catch (BadQueryException e) {
            throw new IllegalArgumentException("no such index can be declared: " + e.getMessage(), e);
        }
        try (OperatorSession session = options.connect().openAny()) {
            if (!createLike(session.client(), path, declaration)
                    && !Arrays.equals(declaration, session.client().getData(path, false, null))) {
                throw new Failure("there is another index named " + name + "; drop it first");
            }
        }
        out().println("Declared. `orca index list` shows when it is ready.");
        return ExitCode.OK;
    }

    /** With its parent's ACL, and with that parent if it is missing. Returns false if it exists. */
    private static boolean createLike(ZooKeeper client, String path, byte[] value)
            throws KeeperException, InterruptedException {
        String parent = path.substring(0, path.lastIndexOf('/'));
        if (client.exists(parent, false) == null) {
            createLike(client, parent, new byte[0]);
        }
        try {
            client.create(path, value, client.getACL(parent, null), CreateMode.PERSISTENT);
            return true;
        } catch (KeeperException.NodeExistsException e) {
            return false;
        }
    }

    @Command(name = "drop", description = "Remove an index. Queries go on, more slowly.", sortOptions = false)
    int drop(@Parameters(paramLabel = "NAME") String name, @Mixin OperatorOptions options)
            throws IOException, InterruptedException, KeeperException {
        String path = pathOf(name);
        try (OperatorSession session = options.connect().openAny()) {
            session.client().delete(path, -1);
        } catch (KeeperException.NoNodeException e) {
            throw new Failure("there is no index named " + name);
        }
        out().println("Dropped.");
        return ExitCode.OK;
    }

    @Command(name = "list", description = "Show each index, and how it is doing on each server.", sortOptions = false)
    int list(
            @Option(names = "--json", description = "Print one line of JSON.") boolean json,
            @Mixin OperatorOptions options)
            throws IOException, InterruptedException, KeeperException {
        Servers servers = options.connect();
        Survey survey = servers.survey();
        Table table = new Table("NAME", "PATH", "FIELD", "SERVER", "STATE");
        ObjectNode root = JsonNodeFactory.instance.objectNode();
        ArrayNode rows = root.putArray("indexes");
        for (Map.Entry<String, Optional<Declaration>> index : declared(servers).entrySet()) {
            Optional<String> parent = index.getValue().map(Declaration::parent);
            Optional<String> field = index.getValue().map(Declaration::field);
            ObjectNode states = rows.addObject()
                    .put("name", index.getKey())
                    .put("parent", parent.orElse(null))
                    .put("field", field.orElse(null))
                    .putObject("servers");
            survey.answers().forEach((id, server) -> {
                if (server.isWitness()) {
                    return;
                }
                String state = server.indexes().getOrDefault(index.getKey(), "unknown");
                states.put(id.toString(), state);
                table.add(index.getKey(), parent.orElse("-"), field.orElse("-"), id, state);
            });
        }
        out().println(json ? root.toString() : table.toString().stripTrailing());
        return ExitCode.OK;
    }

    /** Empty for a declaration that is bad, or closed to the caller. */
    private static Map<String, Optional<Declaration>> declared(Servers servers)
            throws IOException, InterruptedException, KeeperException {
        Map<String, Optional<Declaration>> all = new TreeMap<>();
        try (OperatorSession session = servers.openAny()) {
            ZooKeeper client = session.client();
            session.sync();
            for (String name : client.exists(Indexes.PATH, false) == null
                    ? List.<String>of()
                    : client.getChildren(Indexes.PATH, false)) {
                try {
                    all.put(name, Optional.of(Declaration.parse(client.getData(pathOf(name), false, null))));
                } catch (BadQueryException | KeeperException.NoAuthException | KeeperException.NoNodeException e) {
                    all.put(name, Optional.empty());
                }
            }
        }
        return all;
    }

    private static String pathOf(String name) {
        if (name.isEmpty() || name.contains("/")) {
            throw new IllegalArgumentException("an index's name must be that of a znode, without a slash");
        }
        PathUtils.validatePath(Indexes.PATH + "/" + name);
        return Indexes.PATH + "/" + name;
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
