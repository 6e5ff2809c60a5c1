package dev.orca.faults.simulation;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Iterator;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code orca faults simulate}. */
@Command(
        name = "simulate",
        showDefaultValues = true,
        description = "Checks the protocol under a virtual network, disks and clocks. Exits 1 on a violation.")
public final class SimulateCommand implements Callable<Integer> {
    private static final int MAX_THREADS = 1024;
    private static final long PROGRESS_EVERY = 50_000;

    @Option(names = "--schedules", paramLabel = "N", description = "How many consecutive seeds to run.")
    private long schedules = 20_000;

    @Option(names = "--seed", paramLabel = "S", description = "The first seed.")
    private long seed = 1;

    @Option(names = "--threads", paramLabel = "N", description = "The verdict does not depend on it.")
    private int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());

    @Option(
            names = "--plant",
            paramLabel = "BUG",
            completionCandidates = BugNames.class,
            description = "A rule to break on purpose: ${COMPLETION-CANDIDATES}.")
    private String plant = Names.of(Bug.NONE);

    @Option(names = "--trace", description = "Run only the first seed, and print every fault, message and reply.")
    private boolean trace;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    static final class BugNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Bug.values()).map(Names::of).iterator();
        }
    }

    /** Creates the command, for picocli to fill in. */
    public SimulateCommand() {}

    @Override
    public Integer call() throws InterruptedException {
        Bug bug = Stream.of(Bug.values())
                .filter(candidate -> Names.of(candidate).equals(plant))
                .findAny()
                .orElseThrow(() -> badUsage("--plant must be one of " + String.join(", ", new BugNames())));
        if (schedules < 1) {
            throw badUsage("--schedules must be at least 1");
        }
        if (threads < 1 || threads > MAX_THREADS) {
            throw badUsage("--threads must be from 1 to " + MAX_THREADS);
        }
        PrintWriter out = spec.commandLine().getOut();
        int exitCode = verdict(trace ? new World(seed, bug, out::println).run() : campaign(bug, out), bug, out);
        out.flush();
        return exitCode;
    }

    private @Nullable Outcome campaign(Bug bug, PrintWriter out) throws InterruptedException {
        long start = System.nanoTime();
        Campaign campaign = new Campaign(seed, schedules, bug).run(threads, finished -> {
            if (finished % PROGRESS_EVERY == 0 && finished < schedules) {
                spec.commandLine().getErr().printf(Locale.ROOT, "%,d of %,d schedules%n", finished, schedules);
            }
        });
        double seconds = Duration.ofNanos(System.nanoTime() - start).toMillis() / 1000.0;
        out.printf(Locale.ROOT, "%,d schedules, %,d events, %.1f s%n", campaign.finished(), campaign.events(), seconds);
        if (campaign.failure().isEmpty()) {
            out.println("Schedules that took each rare branch:");
            for (Mark mark : Mark.values()) {
                out.printf(Locale.ROOT, "%,11d  %s%n", campaign.reached(mark), Names.of(mark));
            }
        }
        return campaign.failure().orElse(null);
    }

    private static int verdict(@Nullable Outcome outcome, Bug bug, PrintWriter out) {
        if (outcome == null || outcome.violation() == null) {
            out.println("No violation.");
            return CommandLine.ExitCode.OK;
        }
        out.printf(
                Locale.ROOT,
                "Seed %d violates %s at %d ms: %s%n",
                outcome.seed(),
                Names.of(outcome.violation().invariant),
                outcome.endNanos() / Dice.MS,
                outcome.violation().getMessage());
        out.println("Replay: orca faults simulate --trace --seed " + outcome.seed()
                + (bug == Bug.NONE ? "" : " --plant " + Names.of(bug)));
        return 1;
    }

    private ParameterException badUsage(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
