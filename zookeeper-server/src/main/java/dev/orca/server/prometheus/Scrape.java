package dev.orca.server.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The metrics of one moment, under the names that dashboards know. Prometheus' client adds {@code _total} to every
 * counter and has no setting against it, so the names are put back into the text that it writes.
 */
final class Scrape {
    static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private static final PrometheusTextFormatWriter WRITER = PrometheusTextFormatWriter.create();
    private static final Pattern TYPE_LINE = Pattern.compile("^# TYPE (\\S+) ", Pattern.MULTILINE | Pattern.UNIX_LINES);

    private final SortedMap<String, MetricSnapshot> families = new TreeMap<>();

    void add(String name, MetricSnapshot family) {
        families.put(name, family);
    }

    String text(Predicate<String> wanted) {
        StringBuilder text = new StringBuilder();
        families.forEach((name, family) -> {
            if (wanted.test(name)) {
                text.append(renamed(written(family), name));
            }
        });
        return text.toString();
    }

    /** Each sample's name with its labels, and its value. */
    void forEachSample(BiConsumer<String, Double> action) {
        text(name -> true).lines().filter(line -> !line.startsWith("#")).forEach(line -> {
            int blank = line.lastIndexOf(' ');
            action.accept(
                    line.substring(0, blank),
                    Double.valueOf(line.substring(blank + 1).replace("Inf", "Infinity")));
        });
    }

    private static String written(MetricSnapshot family) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            WRITER.write(out, MetricSnapshots.of(family));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(UTF_8);
    }

    private static String renamed(String family, String name) {
        Matcher type = TYPE_LINE.matcher(family);
        if (!type.find() || type.group(1).equals(name)) {
            return family;
        }
        return family.replaceAll(
                "(?md)^(# HELP |# TYPE |)" + Pattern.quote(type.group(1)), "$1" + Matcher.quoteReplacement(name));
    }
}
