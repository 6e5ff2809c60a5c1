package dev.orca.bench;

import dev.orca.bench.load.Workload;
import dev.orca.bench.measure.Task;
import dev.orca.bench.measure.Throughput;
import dev.orca.bench.result.Load;
import dev.orca.bench.result.Machine;
import dev.orca.bench.result.Setup;
import dev.orca.bench.system.Contender;
import dev.orca.bench.system.LocalEtcd;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns options into plans. All that can be refused is refused here, before anything starts. */
final class Planner {
    private static final int SITE_ROUND_TRIP_MS = 35;
    private static final int MAX_VALUE_BYTES = 1_000_000;
    private static final long MAX_BYTES_IN_FLIGHT = 256L << 20;

    private final BenchOptions options;
    private final Consumer<String> remarks;

    Planner(BenchOptions options, Consumer<String> remarks) {
        this.options = options;
        this.remarks = remarks;
    }

    /** @throws IllegalArgumentException with one line for the user */
    List<Plan> plans() {
        checkRanges();
        Set<Measure> measures = measures();
        Throughput throughput = new Throughput(tasks(), options.runs, options.duration);
        String connect = options.connect;
        if (connect != null) {
            require(measures.equals(Set.of(Measure.THROUGHPUT)), "with --connect, only throughput can be measured");
            return List.of(plan(null, List.of(Contender.existing(connect.strip())), measures, throughput, 1));
        }
        List<Contender> contenders = contenders(measures);
        List<Plan> plans = new ArrayList<>();
        for (int count : options.servers) {
            checkServers(count, measures);
            long clustersAtOnce = Machine.current().memoryMb() / ((count - options.down) * (heapMb() + 200));
            require(
                    clustersAtOnce > 0,
                    count + " servers with " + heapMb() + " MB of heap each do not fit into this machine's memory:"
                            + " lower --servers, --records or --value-bytes");
            for (int fsyncMs : options.fsyncMs) {
                Setup.Servers servers = new Setup.Servers(
                        count,
                        options.down,
                        fsyncMs,
                        options.threeSites ? SITE_ROUND_TRIP_MS : 0,
                        jvmOptions(),
                        List.copyOf(options.zooCfg));
                plans.add(plan(servers, contenders, measures, throughput, clustersAtOnce));
            }
        }
        return plans;
    }

    private Plan plan(
            Setup.@Nullable Servers servers,
            List<Contender> contenders,
            Set<Measure> measures,
            Throughput throughput,
            long clustersAtOnce) {
        Setup setup = new Setup(servers, options.clients, options.records, options.valueBytes, options.watchers);
        return new Plan(
                setup, contenders, measures, throughput, options.warmUp, options.idle, options.soak, clustersAtOnce);
    }

    private void checkRanges() {
        range("--clients", options.clients, 1, 1000);
        range("--records", options.records, 2, 100_000_000);
        range("--value-bytes", options.valueBytes, 1, MAX_VALUE_BYTES);
        range("--watchers", options.watchers, 0, 5000);
        require(options.watchers == 0 || !options.threeSites, "--watchers does not go with --three-sites");
        range("--runs", options.runs, 1, 1000);
        options.rates.forEach(rate -> range("--rate", rate, 1, 1_000_000));
        options.fsyncMs.forEach(delay -> range("--fsync-ms", delay, 0, 1000));
        for (int inFlight : options.inFlight) {
            range("--in-flight", inFlight, 1, 1000);
            require(
                    (long) inFlight * options.clients * options.valueBytes <= MAX_BYTES_IN_FLIGHT,
                    "--clients times --in-flight times --value-bytes may be 256 MB at most");
        }
        require(
                !options.duration.isZero() && !options.idle.isZero() && !options.soak.isZero(),
                "--duration, --idle and --soak must be more than 0");
        for (String line : options.zooCfg) {
            require(line.matches("\\s*[\\w.-]+\\s*=.*"), "--zoo-cfg takes KEY=VALUE, not '" + line + "'");
            require(
                    !line.matches("\\s*(forceSync|orca\\.(mode|writes|reads))\\s*=.*"),
                    "--zoo-cfg " + line + " would change what is compared: use --modes and --baselines");
        }
    }

    private void checkServers(int count, Set<Measure> measures) {
        range("--servers", count, options.threeSites ? 3 : 1, 7);
        range("--down", options.down, 0, (count - 1) / 2);
        require(
                (count >= 3 && options.down == 0)
                        || !(measures.contains(Measure.TIMELINE) || measures.contains(Measure.FAILOVER)),
                "timeline and failover need 3 or more servers, and none down");
    }

    private Set<Measure> measures() {
        Set<Measure> measures = EnumSet.noneOf(Measure.class);
        for (String name : options.measures) {
            measures.add(Stream.of(Measure.values())
                    .filter(measure -> measure.name().equalsIgnoreCase(name.strip()))
                    .findAny()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "cannot measure '" + name + "': use throughput, heap, idle, soak, timeline or failover")));
        }
        return measures;
    }

    private List<Task> tasks() {
        List<Workload> workloads = options.workloads.stream()
                .map(String::strip)
                .map(Workload::named)
                .distinct()
                .toList();
        require(!workloads.isEmpty(), "--workloads names no workload");
        require(
                workloads.stream().map(Workload::name).distinct().count() == workloads.size(),
                "two workloads have the same file name");
        List<Integer> loops = options.inFlight.isEmpty() && options.rates.isEmpty() ? List.of(1) : options.inFlight;
        List<Task> tasks = new ArrayList<>();
        for (Workload workload : workloads) {
            String name = workload.name();
            long scanBytes = (long) workload.mostRecords() * options.valueBytes;
            require(
                    workload.mostRecords() == 1
                            || loops.stream().allMatch(n -> scanBytes * n * options.clients <= MAX_BYTES_IN_FLIGHT),
                    name + ": --clients times --in-flight times the longest scan's bytes may be 256 MB at most");
            if (!workload.overridden().isEmpty()) {
                remarks.accept(name + ": ignoring " + String.join(", ", workload.overridden())
                        + "; --records, --value-bytes and --duration apply to every workload");
            }
            for (boolean readFirst : options.readFirst && workload.updates() ? List.of(false, true) : List.of(false)) {
                loops.forEach(inFlight -> tasks.add(new Task(workload, new Load(name, readFirst, inFlight, 0))));
                options.rates.forEach(rate -> tasks.add(new Task(workload, new Load(name, readFirst, 0, rate))));
            }
        }
        return tasks.stream().distinct().toList();
    }

    private List<Contender> contenders(Set<Measure> measures) {
        List<Contender> contenders = new ArrayList<>();
        named(options.baselines).map(Contender::baseline).distinct().forEach(contenders::add);
        named(options.modes).map(Contender::orca).distinct().forEach(contenders::add);
        etcd(measures).map(Contender::etcd).ifPresent(contenders::add);
        require(!contenders.isEmpty(), "nothing to measure: name a mode or a baseline");
        return contenders;
    }

    private Optional<Path> etcd(Set<Measure> measures) {
        boolean demanded = Boolean.TRUE.equals(options.etcd);
        Optional<Path> program = options.etcd == null || demanded ? LocalEtcd.onPath("etcd") : Optional.empty();
        if (program.isEmpty()) {
            require(!demanded, "--etcd: there is no etcd on the PATH");
            return program;
        }
        String obstacle;
        if (!measures.contains(Measure.THROUGHPUT) || options.threeSites || options.watchers > 0) {
            obstacle = "etcd takes part only in throughput at one site, without watchers";
        } else if (options.fsyncMs.stream().anyMatch(delay -> delay > 0)
                && LocalEtcd.onPath("strace").isEmpty()) {
            obstacle = "delaying etcd's fsync needs strace on the PATH";
        } else {
            return program;
        }
        require(!demanded, "--etcd: " + obstacle);
        remarks.accept("leaving etcd out: " + obstacle);
        return Optional.empty();
    }

    /** Room for the tree with half as much again, for recent transactions, and for the collector to work in. */
    private long heapMb() {
        long treeBytes = options.records * (options.valueBytes + 400L);
        return 512 + ((treeBytes * 3 / 2 + 3000L * options.valueBytes) >> 20);
    }

    private List<String> jvmOptions() {
        List<String> all = new ArrayList<>();
        if (options.jvmOptions.stream().noneMatch(option -> option.matches("-Xm[sx].*"))) {
            all.addAll(List.of("-Xms" + heapMb() + "m", "-Xmx" + heapMb() + "m"));
        }
        all.addAll(options.jvmOptions);
        return all;
    }

    private static Stream<String> named(List<String> names) {
        return names.stream().map(String::strip).filter(name -> !name.equals("none"));
    }

    static void range(String option, int value, int min, int max) {
        require(value >= min && value <= max, option + " must be from " + min + " to " + max + ", not " + value);
    }

    static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new IllegalArgumentException(complaint);
        }
    }
}
