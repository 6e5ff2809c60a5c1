package dev.orca.bench.query;

import static dev.orca.bench.storage.Figures.row;
import static dev.orca.bench.storage.Figures.spread;

import dev.orca.bench.load.ClosedLoop;
import dev.orca.bench.load.Operation;
import dev.orca.bench.load.Tally;
import dev.orca.bench.store.Store;
import dev.orca.bench.system.Clients;
import dev.orca.bench.system.CpuSample;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.zookeeper.KeeperException;

/**
 * What an index on every server takes from writes that each change its field. Runs without and with it come in pairs,
 * in alternating order, because the machine's speed drifts by more than that.
 */
final class WriteCost {
    private static final int CLIENTS = 10;
    private static final List<Integer> IN_FLIGHT = List.of(1, 100);
    private static final int PAIRS_PER_RUN = 2;

    /** @param cpuMicros of all servers for each write, without their JIT compilers */
    private record Run(int inFlight, boolean indexed, double perSecond, double cpuMicros) {}

    private final QueryPlan plan;
    private final Servers orca;
    private final Jobs jobs;
    private final List<Supplier<Operation>> writers;
    private final List<Run> runs = new ArrayList<>();
    private boolean indexed;

    WriteCost(QueryPlan plan, Servers orca, Jobs jobs) {
        this.plan = plan;
        this.orca = orca;
        this.jobs = jobs;
        this.writers = IntStream.range(0, CLIENTS)
                .mapToObj(writer -> jobs.changes(writer, CLIENTS))
                .toList();
    }

    /** Returns the lines of the report. */
    List<String> measure() throws IOException, InterruptedException, KeeperException {
        orca.keepIndexOn(List.of());
        try (Clients clients = orca.clients(Jobs.PARENT, CLIENTS)) {
            long start = System.nanoTime();
            while (System.nanoTime() - start < plan.warmUp().toNanos()) {
                pair(clients.active());
            }
            runs.clear();
            for (int pair = 0; pair < PAIRS_PER_RUN * plan.runs(); pair++) {
                pair(clients.active());
            }
        }
        orca.keepIndexOn(List.of());
        return IN_FLIGHT.stream().flatMap(each -> report(each).stream()).toList();
    }

    private void pair(List<Store> clients) throws IOException, InterruptedException, KeeperException {
        half(clients);
        indexed = !indexed;
        orca.keepIndexOn(indexed ? orca.ensemble().servers() : List.of());
        half(clients);
    }

    private void half(List<Store> clients) throws IOException, InterruptedException, KeeperException {
        for (int inFlight : IN_FLIGHT) {
            runs.add(run(clients, inFlight));
        }
        if (indexed) {
            // An index that had given up, or gone wrong, would be cheap.
            for (Server server : orca.ensemble().servers()) {
                try (Asker asker = new Asker(server)) {
                    asker.finding(jobs, Jobs.step(runs.size())).time();
                    asker.requireIndexed(true);
                }
            }
        }
    }

    private Run run(List<Store> clients, int inFlight) throws IOException, InterruptedException {
        List<Long> pids = orca.ensemble().servers().stream().map(Server::pid).toList();
        Tally tally = new Tally();
        List<ClosedLoop> loops = IntStream.range(0, CLIENTS)
                .mapToObj(i -> ClosedLoop.start(List.of(clients.get(i)), inFlight, writers.get(i), tally))
                .toList();
        Run run;
        try {
            // An index follows at a distance. With a lead-in, the timed part holds as much of its work as it causes.
            TimeUnit.NANOSECONDS.sleep(plan.length().toNanos() / 4);
            CpuSample compilers = CpuSample.ofCompilers(pids);
            CpuSample all = CpuSample.ofProcesses(pids);
            long before = tally.operations();
            long start = System.nanoTime();
            TimeUnit.NANOSECONDS.sleep(plan.length().toNanos());
            long writes = Math.max(1, tally.operations() - before);
            double seconds = (System.nanoTime() - start) / 1e9;
            Duration cpu = CpuSample.ofProcesses(pids)
                    .since(all)
                    .orElse(Duration.ZERO)
                    .minus(CpuSample.ofCompilers(pids).since(compilers).orElse(Duration.ZERO));
            run = new Run(inFlight, indexed, writes / seconds, cpu.toNanos() / 1e3 / writes);
        } finally {
            for (ClosedLoop loop : loops) {
                loop.stop();
            }
        }
        if (!tally.errors().isEmpty()) {
            throw new IOException("writes failed: " + tally.errors());
        }
        return run;
    }

    private List<String> report(int inFlight) {
        double[] without = figures(inFlight, false, Run::perSecond).toArray();
        double[] with = figures(inFlight, true, Run::perSecond).toArray();
        DoubleStream costs = IntStream.range(0, with.length).mapToDouble(i -> 100 * (1 - with[i] / without[i]));
        return List.of(
                "Writes that change the indexed field: " + CLIENTS + " clients with " + inFlight + " in flight, "
                        + with.length + " pairs of runs",
                row("a second, with no index", spread("%,.0f", DoubleStream.of(without))),
                row("a second, with the index on every server", spread("%,.0f", DoubleStream.of(with))),
                row("the index's cost, %", spread("%.1f", costs)),
                row(
                        "servers' CPU for each, us, with no index",
                        spread("%.1f", figures(inFlight, false, Run::cpuMicros))),
                row(
                        "servers' CPU for each, us, with the index",
                        spread("%.1f", figures(inFlight, true, Run::cpuMicros))));
    }

    private DoubleStream figures(int inFlight, boolean withIndex, ToDoubleFunction<Run> figure) {
        return runs.stream()
                .filter(run -> run.inFlight() == inFlight && run.indexed() == withIndex)
                .mapToDouble(figure);
    }
}
