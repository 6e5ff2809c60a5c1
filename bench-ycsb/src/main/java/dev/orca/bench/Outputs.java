package dev.orca.bench;

import dev.orca.bench.report.Charts;
import dev.orca.bench.report.HtmlReport;
import dev.orca.bench.report.JsonReport;
import dev.orca.bench.result.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The report files that were asked for. */
final class Outputs {
    static final String NO_CHART = "--svg needs the throughput of a closed loop";

    @Option(names = "--json", paramLabel = "FILE", description = "Write every single run as JSON.")
    @Nullable
    Path json;

    @Option(names = "--html", paramLabel = "FILE", description = "Write a self-contained page of charts and tables.")
    @Nullable
    Path html;

    @Option(names = "--svg", paramLabel = "FILE", description = "Write the first comparison's throughput chart.")
    @Nullable
    Path svg;

    /** Refuses now what would otherwise fail after minutes of measuring. */
    void checkWritable() {
        checkWritable(json, html, svg);
    }

    static void checkWritable(@Nullable Path... files) {
        Stream.of(files).filter(Objects::nonNull).forEach(file -> {
            Path parent = file.toAbsolutePath().getParent();
            boolean writable = Files.exists(file)
                    ? Files.isWritable(file) && !Files.isDirectory(file)
                    : parent != null && Files.isDirectory(parent) && Files.isWritable(parent);
            if (!writable) {
                throw new IllegalArgumentException("cannot write " + file);
            }
        });
    }

    void write(Report report) throws IOException {
        if (json != null) {
            Files.writeString(json, JsonReport.render(report));
        }
        if (html != null) {
            Files.writeString(html, HtmlReport.render(report));
        }
        if (svg != null) {
            Files.writeString(
                    svg,
                    report.comparisons().stream()
                            .flatMap(comparison -> Charts.headline(comparison).stream())
                            .findFirst()
                            .orElseThrow(() -> new IOException(NO_CHART)));
        }
    }
}
