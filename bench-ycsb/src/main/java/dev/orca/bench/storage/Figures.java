package dev.orca.bench.storage;

import dev.orca.bench.result.Spread;
import dev.orca.ensemble.Server;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Takes figures from a server's log, and spells them. */
public final class Figures {
    private Figures() {}

    /** The number in the first line of this run's log that has the words, with {@code #} in its place. */
    static long logged(Server server, String words) throws IOException {
        Matcher line = Pattern.compile(words.replace("#", "(\\d+)")).matcher(server.log());
        if (!line.find()) {
            throw new IOException(server + " did not log '" + words + "'");
        }
        return Long.parseLong(line.group(1));
    }

    /** The median, with the lowest and the highest in brackets. */
    public static String spread(String format, DoubleStream samples) {
        List<Double> all = samples.boxed().toList();
        return Spread.of(all)
                .map(spread -> String.format(
                        Locale.ROOT,
                        String.join("", format, " (", format, " to ", format, ")"),
                        spread.median(),
                        spread.min(),
                        spread.max()))
                .orElse("-");
    }

    public static String row(String label, String figure) {
        return String.format(Locale.ROOT, "  %-52s %s", label, figure);
    }
}
