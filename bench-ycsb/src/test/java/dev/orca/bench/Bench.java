package dev.orca.bench;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import picocli.CommandLine;

/** One finished {@code orca bench}. */
record Bench(int exitCode, String out, String err) {
    /** @param words split at spaces, and followed by {@code more} as they are */
    static Bench run(String words, Object... more) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = new CommandLine(new BenchCommand())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(
                                Stream.of(words.split(" +")), Stream.of(more).map(Object::toString))
                        .toArray(String[]::new));
        return new Bench(exitCode, out.toString(), err.toString());
    }
}
