package dev.orca.faults;

import dev.orca.ensemble.EnsembleException;
import dev.orca.faults.check.Tally;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the subcommands share: one line for each failure, and the exit codes. */
abstract class Subcommand implements Callable<Integer> {
    static final int FINDING = 1;
    static final int MAX_SEQUENCES = 10_000;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    abstract int execute() throws IOException, InterruptedException;

    @Override
    public final Integer call() {
        // When the JVM ends, the ensemble kills its servers. That must not be recorded as their failure.
        Thread interrupter = new Thread(Thread.currentThread()::interrupt);
        Runtime.getRuntime().addShutdownHook(interrupter);
        try {
            return execute();
        } catch (BadInputException e) {
            return fail(ExitCode.USAGE, String.valueOf(e.getMessage()));
        } catch (EnsembleException e) {
            return fail(FINDING, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return fail(FINDING, "cannot keep the results: " + e.getMessage());
        } catch (InterruptedException e) {
            return fail(FINDING, "interrupted; the report holds the sequences that ended");
        } finally {
            remove(interrupter);
        }
    }

    PrintWriter out() {
        return spec.commandLine().getOut();
    }

    PrintWriter err() {
        return spec.commandLine().getErr();
    }

    int conclude(Tally tally, @Nullable Path report) {
        out().println(Names.of(tally.verdict()) + ": " + tally.summary());
        if (report != null) {
            out().println("report: " + report);
        }
        out().flush();
        return tally.verdict().acceptable() ? ExitCode.OK : FINDING;
    }

    static <E extends Enum<E>> Set<E> chosen(Class<E> type, String what, List<String> names, Set<E> fallback) {
        Set<E> chosen = EnumSet.noneOf(type);
        names.forEach(name -> chosen.add(Names.parse(type, what, name)));
        return chosen.isEmpty() ? fallback : chosen;
    }

    static int inRange(String option, int value, int min, int max) {
        if (value < min || value > max) {
            throw new BadInputException(option + " must be from " + min + " to " + max + ", not " + value);
        }
        return value;
    }

    private int fail(int code, String message) {
        err().println("orca faults: " + message);
        err().flush();
        return code;
    }

    private static void remove(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyShuttingDown) {
            // The hook has done its work.
        }
    }
}
