package dev.orca.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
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

    static Orca answering(String line, Object... args) {
        return answeringAfter(() -> {}, line, args);
    }

    /** @param meanwhile runs while the command waits for its answer */
    static Orca answeringAfter(Runnable meanwhile, String line, Object... args) {
        InputStream in = System.in;
        System.setIn(new ByteArrayInputStream((line + "\n").getBytes(StandardCharsets.UTF_8)) {
            @Override
            public synchronized int read(byte[] bytes, int offset, int length) {
                meanwhile.run();
                return super.read(bytes, offset, length);
            }
        });
        try {
            return run(args);
        } finally {
            System.setIn(in);
        }
    }

    /** Returns the output. */
    String assertExit(int expected) {
        assertThat(exitCode).as(output).isEqualTo(expected);
        return output;
    }
}
