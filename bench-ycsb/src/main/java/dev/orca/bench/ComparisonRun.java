package dev.orca.bench;

import dev.orca.bench.load.Loader;
import dev.orca.bench.measure.Failover;
import dev.orca.bench.measure.Footprint;
import dev.orca.bench.measure.Session;
import dev.orca.bench.measure.Soak;
import dev.orca.bench.measure.Timeline;
import dev.orca.bench.measure.WarmUp;
import dev.orca.bench.result.Comparison;
import dev.orca.bench.result.Findings;
import dev.orca.bench.result.Machine;
import dev.orca.bench.system.Clients;
import dev.orca.bench.system.Cluster;
import dev.orca.bench.system.Contender;
import dev.orca.bench.system.LocalZooKeeper;
import dev.orca.bench.system.Software;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Carries out a plan: the baselines, the other systems, and the baselines again. Warming a cluster up costs more than
 * measuring it, so a baseline's servers stay up in between, idle and without clients, if memory allows.
 */
final class ComparisonRun implements AutoCloseable {
    /** Idling and new sessions take paths that make a warm JVM compile again. It gets this part of the limit. */
    private static final int REWARM_DIVISOR = 4;

    private final Plan plan;
    private final Path folder;
    private final Consumer<String> progress;
    private final Map<Contender, Findings> findings = new LinkedHashMap<>();
    private final Map<Software, Cluster> running = new HashMap<>();

    ComparisonRun(Plan plan, Path folder, Consumer<String> progress) {
        this.plan = plan;
        this.folder = folder;
        this.progress = progress;
    }

    Comparison run() throws IOException, InterruptedException {
        List<Contender> visits = new ArrayList<>(plan.contenders());
        if (plan.wants(Measure.THROUGHPUT) && !visits.stream().allMatch(Contender::isBaseline)) {
            visits.addAll(
                    plan.contenders().stream().filter(Contender::isBaseline).toList());
        }
        for (int i = 0; i < visits.size(); i++) {
            Software software = visits.get(i).software();
            visit(visits.get(i));
            List<Software> later = visits.subList(i + 1, visits.size()).stream()
                    .map(Contender::software)
                    .toList();
            if (!later.contains(software)) {
                stress(software);
                stop(software);
            } else if (running.size() >= plan.clustersAtOnce() && !running.containsKey(later.get(0))) {
                stop(software);
            } else {
                Objects.requireNonNull(running.get(software)).settleDisk();
            }
        }
        return new Comparison(Machine.current(), plan.setup(), List.copyOf(findings.values()));
    }

    @Override
    public void close() throws IOException {
        if (!running.isEmpty()) {
            try {
                stop(running.keySet().iterator().next());
            } finally {
                close();
            }
        }
    }

    private void visit(Contender contender) throws IOException, InterruptedException {
        Consumer<String> say = sayAbout(contender);
        boolean secondPass = findings.containsKey(contender);
        boolean warm = secondPass && running.containsKey(contender.software());
        Findings found = findings.computeIfAbsent(contender, key -> Findings.empty(key.name(), key.isBaseline()));
        Cluster cluster = started(contender);
        try (Clients clients = connect(cluster, contender)) {
            Session session = new Session(cluster, clients.active(), found);
            if (!secondPass && plan.wants(Measure.HEAP) && cluster instanceof LocalZooKeeper) {
                say.accept("weighing the heap");
                found.heapMb().addAll(Footprint.heap(cluster));
            }
            if (plan.wants(Measure.THROUGHPUT) || plan.wants(Measure.TIMELINE)) {
                Duration limit = warm ? plan.warmUp().dividedBy(REWARM_DIVISOR) : plan.warmUp();
                WarmUp.run(session, plan.throughput().tasks(), limit, say);
            }
            if (plan.wants(Measure.THROUGHPUT)) {
                plan.throughput().measure(session, secondPass, say);
            }
            if (!secondPass && plan.wants(Measure.IDLE)) {
                say.accept("idling");
                Footprint.idleCpu(cluster, plan.idle(), found);
            }
        }
    }

    /** These leave servers restarted or their heaps collected, so they come after a cluster's last timed run. */
    private void stress(Software software) throws IOException, InterruptedException {
        if (!(running.get(software) instanceof LocalZooKeeper servers)) {
            return;
        }
        for (Map.Entry<Contender, Findings> entry : findings.entrySet()) {
            Contender contender = entry.getKey();
            if (!contender.software().equals(software)) {
                continue;
            }
            Findings found = entry.getValue();
            Consumer<String> say = sayAbout(contender);
            if (plan.wants(Measure.SOAK)) {
                try (Clients clients = connect(servers, contender)) {
                    Soak.run(
                            servers, new Session(servers, clients.active(), found), plan.firstTask(), plan.soak(), say);
                }
            }
            if (plan.wants(Measure.TIMELINE)) {
                say.accept("killing and restarting followers under load");
                new Timeline(servers, found)
                        .run(
                                plan.firstTask(),
                                plan.setup().clients(),
                                contender.toLeader(),
                                plan.throughput().length());
                servers.awaitReady();
            }
            if (plan.wants(Measure.FAILOVER)) {
                Failover.run(servers, plan.throughput().runs(), found, say);
            }
        }
    }

    private Cluster started(Contender contender) throws IOException, InterruptedException {
        Cluster cluster = running.get(contender.software());
        if (cluster != null) {
            return cluster;
        }
        Consumer<String> say = sayAbout(contender);
        say.accept("starting");
        Path own = Files.createTempDirectory(folder, contender.name().replaceAll("\\W", "-") + "-");
        Cluster fresh = contender.software().start(plan.setup(), own);
        running.put(contender.software(), fresh);
        say.accept("loading; " + fresh.description());
        try (Clients loaders =
                Clients.open(index -> fresh.connect(index, false), plan.setup().clients(), 0)) {
            Loader.insertAll(fresh.dataset(), loaders.active());
        }
        return fresh;
    }

    private Clients connect(Cluster cluster, Contender contender) throws IOException, InterruptedException {
        return Clients.open(
                index -> cluster.connect(index, contender.toLeader()),
                plan.setup().clients(),
                plan.setup().idleWatchers());
    }

    private void stop(Software software) throws IOException {
        Cluster cluster = running.remove(software);
        if (cluster != null) {
            cluster.close();
        }
    }

    private Consumer<String> sayAbout(Contender contender) {
        return message -> progress.accept(contender.name() + ": " + message);
    }
}
