package dev.orca.bench;

import dev.orca.ensemble.EnsembleException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A subcommand of {@code orca bench}. Tables go to standard output, and progress to standard error. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    /** Returns whether all went well. */
    interface Measurement {
        boolean run() throws IOException, InterruptedException;
    }

    /** Returns the exit code. Ctrl-C interrupts the measurement, and waits for it to clean up. */
    int carryOut(Measurement measurement) {
        StopSignal signal = new StopSignal();
        try {
            return measurement.run() ? ExitCode.OK : ExitCode.SOFTWARE;
        } catch (IOException | EnsembleException e) {
            return fail(ExitCode.SOFTWARE, e.getMessage());
        } catch (InterruptedException e) {
            return fail(ExitCode.SOFTWARE, "interrupted");
        } finally {
            signal.release();
        }
    }

    void print(List<String> lines) {
        PrintWriter out = spec.commandLine().getOut();
        lines.forEach(out::println);
        out.println();
        out.flush();
    }

    int fail(int exitCode, @Nullable String cause) {
        say("orca bench " + spec.name() + ": " + cause);
        return exitCode;
    }

    void say(String line) {
        PrintWriter err = spec.commandLine().getErr();
        err.println(line.replaceAll("\\p{Cc}", "?"));
        err.flush();
    }
}
