package dev.orca.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orca.cli.remote.OperatorSession;
import dev.orca.cli.remote.Servers;
import dev.orca.cli.remote.Survey;
import dev.orca.server.admin.Load;
import dev.orca.server.admin.Verb;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code orca top}. */
@Command(name = "top", description = "Show the busiest clients and paths of all servers.", sortOptions = false)
final class TopCommand implements Callable<Integer> {
    private static final int MAX_SECONDS = Load.MAX_MILLIS / 1000;

    @Option(names = "--interval", paramLabel = "SECONDS", description = "How long each count takes. Default: 2.")
    int seconds = 2;

    @Option(names = "--limit", paramLabel = "N", description = "How many rows in each table. Default: 10.")
    int limit = 10;

    @Option(names = "--watch", description = "Count again until Ctrl-C. The default on a terminal.")
    boolean watch;

    @Option(names = "--once", description = "Count once, also on a terminal.")
    boolean once;

    @Option(names = "--json", description = "Print one line of JSON for each count.")
    boolean json;

    @Mixin
    OperatorOptions options = new OperatorOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    private final Map<Long, OperatorSession> sessions = new TreeMap<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (seconds < 1 || seconds > MAX_SECONDS || limit < 1 || limit > Load.MAX_ROWS) {
            throw new IllegalArgumentException(
                    "--interval must be from 1 to " + MAX_SECONDS + ", and --limit from 1 to " + Load.MAX_ROWS);
        }
        boolean live = !once && (watch || (Terminal.isWatched() && !json));
        Servers servers = options.connect();
        Survey survey = servers.survey();
        PrintWriter out = spec.commandLine().getOut();
        ExecutorService askers = Executors.newCachedThreadPool();
        try {
            for (boolean first = true; ; first = false) {
                LoadReport report = count(servers, survey, askers);
                if (first && report.servers().isEmpty()) {
                    throw new Failure(report.notes().get(0));
                }
                out.print(
                        json
                                ? new ObjectMapper().writeValueAsString(report) + "\n"
                                : (live ? Terminal.newFrame() : "") + report.tables());
                out.flush();
                // A closed pipe shows only on the stream itself.
                if (!live || System.out.checkError()) {
                    return report.notes().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
                }
                if (report.servers().isEmpty()) {
                    Thread.sleep(Duration.ofSeconds(seconds).toMillis());
                }
            }
        } finally {
            askers.shutdownNow();
            sessions.values().forEach(OperatorSession::close);
        }
    }

    private LoadReport count(Servers servers, Survey survey, ExecutorService askers) throws InterruptedException {
        List<String> notes = new ArrayList<>();
        Set<Long> all = new TreeSet<>(survey.members().byId().keySet());
        all.addAll(survey.answers().keySet());
        all.removeAll(survey.witnesses());
        if (!sessions.keySet().containsAll(all)) {
            Survey now = servers.again(survey);
            for (long id : all) {
                try {
                    if (!sessions.containsKey(id)) {
                        sessions.put(id, servers.open(now.requireServing(id).endpoint()));
                    }
                } catch (IOException e) {
                    notes.add(String.valueOf(e.getMessage()));
                }
            }
        }
        // More than is shown, since a path may be the busiest only in the sum.
        Load.Query query = new Load.Query(seconds * 1000, Load.MAX_ROWS);
        Map<Long, Future<Load>> asked = new TreeMap<>();
        sessions.forEach((id, session) ->
                asked.put(id, askers.submit(() -> session.call(Verb.TOP, query, Load.class))));
        NavigableMap<Long, Load> loads = new TreeMap<>();
        for (Map.Entry<Long, Future<Load>> answer : asked.entrySet()) {
            try {
                loads.put(answer.getKey(), answer.getValue().get());
            } catch (ExecutionException e) {
                notes.add(
                        0,
                        String.valueOf(
                                Objects.requireNonNullElse(e.getCause(), e).getMessage()));
                Objects.requireNonNull(sessions.remove(answer.getKey())).close();
            }
        }
        return LoadReport.of(loads, limit, notes);
    }
}
