package dev.orca.simulator;

import dev.orca.simulator.load.StageLoader;
import dev.orca.simulator.story.Author;
import dev.orca.simulator.story.Bug;
import dev.orca.simulator.story.Mark;
import dev.orca.simulator.story.Names;
import dev.orca.simulator.story.Outcome;
import dev.orca.simulator.story.Stage;
import dev.orca.simulator.story.Story;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import org.apache.commons.io.input.BOMInputStream;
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
        description = "Runs the server's own code under a virtual network, disks and clocks. Exits 1 on a violation.")
public final class SimulateCommand implements Callable<Integer> {
    private static final int MAX_THREADS = 1024;
    private static final long DEFAULT_SCHEDULES = 20_000;
    private static final long PROGRESS_EVERY = 10_000;
    private static final int MAX_STORY_BYTES = 1 << 20;

    @Option(
            names = "--schedules",
            paramLabel = "N",
            description = "How many consecutive seeds to run: 20000, or one of a story.")
    private @Nullable Long schedules;

    @Option(names = "--seed", paramLabel = "S", description = "The first seed: 1, or a story's own.")
    private @Nullable Long seed;

    @Option(names = "--threads", paramLabel = "N", description = "The verdict does not depend on it.")
    private int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());

    @Option(
            names = "--plant",
            paramLabel = "BUG",
            completionCandidates = BugNames.class,
            description = "A rule to break on purpose: ${COMPLETION-CANDIDATES}.")
    private String plant = Names.of(Bug.NONE);

    @Option(
            names = "--story",
            paramLabel = "FILE",
            description = "Plays this story. Seeds then decide only the delays.")
    private @Nullable Path storyFile;

    @Option(names = "--witnesses", description = "Gives every ensemble a witness, and not one in seven.")
    private boolean witnesses;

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
            return Names.all(Bug.class).iterator();
        }
    }

    /** Creates the command, for picocli to fill in. */
    public SimulateCommand() {}

    @Override
    public Integer call() throws InterruptedException {
        if (!Names.all(Bug.class).contains(plant)) {
            throw badUsage("--plant must be one of " + String.join(", ", new BugNames()));
        }
        if (schedules != null && schedules < 1) {
            throw badUsage("--schedules must be at least 1");
        }
        if (threads < 1 || threads > MAX_THREADS) {
            throw badUsage("--threads must be from 1 to " + MAX_THREADS);
        }
        Story given = storyFile == null ? null : read(storyFile);
        LongFunction<Story> stories =
                given != null ? given::withSeed : witnesses ? Author::writeWithWitnesses : Author::write;
        long first = Objects.requireNonNullElse(seed, given == null ? 1 : given.seed());
        long count = Objects.requireNonNullElse(schedules, given == null ? DEFAULT_SCHEDULES : 1);
        Bug bug = Names.parse(Bug.class, plant);
        Stage stage = StageLoader.load(Set.of(bug));
        PrintWriter out = spec.commandLine().getOut();
        Outcome last = trace
                ? stage.play(stories.apply(first), bug, out::println)
                : campaign(new Campaign(first, count, next -> stage.play(stories.apply(next), bug)), count, out);
        boolean failed = last != null && last.violation() != null;
        if (last != null && failed) {
            report(last, trace ? null : Shrinker.shrink(stage, bug, last), out);
        } else {
            out.println("No violation.");
        }
        out.flush();
        return failed ? 1 : CommandLine.ExitCode.OK;
    }

    private Story read(Path file) {
        try (InputStream in = BOMInputStream.builder().setPath(file).get()) {
            byte[] text = in.readNBytes(MAX_STORY_BYTES + 1);
            if (text.length > MAX_STORY_BYTES) {
                throw new IllegalArgumentException("a story may take 1 MB");
            }
            return Story.parse(new String(text, StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw badUsage("cannot read " + file + ": " + e);
        } catch (IllegalArgumentException e) {
            throw badUsage(file + ", " + e.getMessage());
        }
    }

    private @Nullable Outcome campaign(Campaign campaign, long count, PrintWriter out) throws InterruptedException {
        long start = System.nanoTime();
        campaign.run(threads, finished -> {
            if (finished % PROGRESS_EVERY == 0 && finished < count) {
                spec.commandLine().getErr().printf(Locale.ROOT, "%,d of %,d schedules%n", finished, count);
            }
        });
        double seconds = (System.nanoTime() - start) / 1e9;
        out.printf(
                Locale.ROOT,
                "%,d schedules, %,d events, %.1f s: %,.0f events a second, %,.0f schedules an hour%n",
                campaign.finished(),
                campaign.events(),
                seconds,
                campaign.events() / seconds,
                campaign.finished() * 3600 / seconds);
        if (campaign.failure().isEmpty()) {
            out.println("Schedules that took each rare turn:");
            for (Mark mark : Mark.values()) {
                out.printf(Locale.ROOT, "%,11d %s%n", campaign.reached(mark), Names.of(mark));
            }
        }
        return campaign.failure().orElse(null);
    }

    private void report(Outcome failure, @Nullable Outcome shrunk, PrintWriter out) {
        if (shrunk != null) {
            out.printf("%n# Shrunk, for --story. It violates %s%n%s%n", shrunk.violation(), shrunk.story());
        }
        out.println("Seed " + failure.story().seed() + " violates " + failure.violation());
        out.println(
                "Replay: orca faults simulate --trace --seed " + failure.story().seed()
                        + (witnesses ? " --witnesses" : "") + (storyFile == null ? "" : " --story " + storyFile)
                        + (plant.equals(Names.of(Bug.NONE)) ? "" : " --plant " + plant));
    }

    private ParameterException badUsage(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
