package dev.orca.bench;

import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A subcommand of {@code orca bench}. Tables go to standard output, and progress to standard error. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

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
