package dev.orca.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Properties;

/** One run of the command in this JVM. */
record Orca(int exitCode, String output) {
    static Orca run(Object... args) {
        Properties systemProperties = (Properties) System.getProperties().clone();
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text, true);
        try {
            int exitCode = OrcaCommand.commandLine()
                    .setOut(out)
                    .setErr(out)
                    .execute(Arrays.stream(args).map(Object::toString).toArray(String[]::new));
            return new Orca(exitCode, text.toString());
        } finally {
            System.setProperties(systemProperties);
        }
    }

    /** Returns the output. */
    String assertExit(int expected) {
        assertThat(exitCode).as(output).isEqualTo(expected);
        return output;
    }
}
