package dev.orca.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What to measure, as typed. The defaults are the standard setup. {@link Planner} checks them. */
final class BenchOptions {
    @Option(
            names = "--modes",
            split = ",",
            paramLabel = "MODE",
            description = "Orca's modes, pairs such as disk+active-set, or none. Default: cad,linearizable.")
    List<String> modes = List.of("cad", "linearizable");

    @Option(
            names = "--baselines",
            split = ",",
            paramLabel = "NAME",
            description = "Of weak, stock and strong, or none. Default: weak.")
    List<String> baselines = List.of("weak");

    @Option(names = "--etcd", negatable = true, description = "Measure etcd too. Default: if it is on the PATH.")
    @Nullable
    Boolean etcd;

    @Option(
            names = "--connect",
            paramLabel = "HOSTS",
            description = "Measure this running ensemble instead, under a new chroot that is removed afterwards.")
    @Nullable
    String connect;

    @Option(
            names = "--measure",
            split = ",",
            paramLabel = "WHAT",
            description = "Of throughput, heap, idle, soak, timeline and failover. Default: throughput.")
    List<String> measures = List.of("throughput");

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "Of W, A, B, C, D, E and F, or YCSB workload files. Default: W,A,B,C.")
    List<String> workloads = List.of("W", "A", "B", "C");

    @Option(names = "--read-first", description = "Also run workloads with a read before each update.")
    boolean readFirst;

    @Option(
            names = "--in-flight",
            split = ",",
            paramLabel = "N",
            description = "Closed loops with N operations in flight per client. Default: 1, unless --rate is given.")
    List<Integer> inFlight = new ArrayList<>();

    @Option(names = "--rate", split = ",", paramLabel = "N", description = "Fixed rates, in operations per second.")
    List<Integer> rates = new ArrayList<>();

    @Option(names = "--clients", paramLabel = "N", description = "Default: 10.")
    int clients = 10;

    @Option(names = "--records", paramLabel = "N", description = "Default: 10000.")
    int records = 10_000;

    @Option(names = "--value-bytes", paramLabel = "N", description = "Default: 1024.")
    int valueBytes = 1024;

    @Option(names = "--watchers", paramLabel = "N", description = "Idle connections with a watch each. Default: 0.")
    int watchers;

    @Option(names = "--servers", split = ",", paramLabel = "N", description = "One comparison each. Default: 5.")
    List<Integer> servers = List.of(5);

    @Option(names = "--down", paramLabel = "N", description = "Followers that are stopped. Default: 0.")
    int down;

    @Option(
            names = "--fsync-ms",
            split = ",",
            paramLabel = "MS",
            description = "Added to every fsync; one comparison each. Default: 2.")
    List<Integer> fsyncMs = List.of(2);

    @Option(names = "--three-sites", description = "Spread servers and clients over three sites, 35 ms apart.")
    boolean threeSites;

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "For every server, Orca's and upstream's.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--zoo-cfg", paramLabel = "KEY=VALUE", description = "For every server, Orca's and upstream's.")
    List<String> zooCfg = new ArrayList<>();

    @Option(names = "--runs", paramLabel = "N", description = "Timed runs of each load, or failovers. Default: 3.")
    int runs = 3;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Time.class,
            description = "Of a timed run, or of a phase of the timeline. Default: 2s.")
    Duration duration = Duration.ofSeconds(2);

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            converter = Time.class,
            description = "The most that a system gets to settle. Default: 40s.")
    Duration warmUp = Duration.ofSeconds(40);

    @Option(names = "--idle", paramLabel = "TIME", converter = Time.class, description = "Default: 15s.")
    Duration idle = Duration.ofSeconds(15);

    @Option(names = "--soak", paramLabel = "TIME", converter = Time.class, description = "Default: 20m.")
    Duration soak = Duration.ofMinutes(20);

    /** A bare number means seconds. */
    static final class Time implements ITypeConverter<Duration> {
        private static final Pattern FORM = Pattern.compile("(\\d{1,5}(?:\\.\\d+)?) ?(ms|s|m|h|)");

        @Override
        public Duration convert(String text) {
            Matcher time = FORM.matcher(text.strip());
            if (!time.matches()) {
                throw new TypeConversionException("'" + text + "' is not a time such as 500ms, 2s or 20m");
            }
            int unitMs = switch (time.group(2)) {
                case "ms" -> 1;
                case "m" -> 60_000;
                case "h" -> 3_600_000;
                default -> 1000;
            };
            return Duration.ofMillis(Math.round(Double.parseDouble(time.group(1)) * unitMs));
        }
    }
}
