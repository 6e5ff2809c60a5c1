package dev.orca.assembly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A command, with both of its output streams in one file. */
record Running(Process process, Path outputFile) {
    static final Duration TIMEOUT = Duration.ofMinutes(2);

    String output() throws IOException {
        return Files.readString(outputFile);
    }

    Running awaitExit() throws Exception {
        assertThat(process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                .as(output())
                .isTrue();
        return this;
    }

    Running awaitOutput(String text) throws IOException {
        await().atMost(TIMEOUT).until(() -> !process.isAlive() || output().contains(text));
        assertThat(output()).contains(text);
        return this;
    }

    /** Returns the output. */
    String assertExit(int code) throws IOException {
        assertThat(process.exitValue()).as(output()).isEqualTo(code);
        return output();
    }

    void assertOneLine(int code, String... parts) throws IOException {
        assertThat(assertExit(code)).hasLineCount(1).contains(parts);
    }
}
