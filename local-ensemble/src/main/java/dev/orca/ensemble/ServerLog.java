package dev.orca.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The part of a server's log file that one run wrote. */
record ServerLog(Path file, long startOffset) {
    private static final int MAX_BYTES = 16 << 20;
    private static final int LAST_WORDS_LINES = 4;
    private static final Pattern EXCEPTION = Pattern.compile("^(Caused by: )?[\\w.$]+(Exception|Error)(: .*)?$");
    private static final Pattern ENTRY = Pattern.compile("^\\d\\d:\\d\\d:\\d\\d\\.\\d+ .*");

    /** Time, level, and then either thread, class and a dash, or the simple logger's class alone. */
    private static final Pattern PREFIX = Pattern.compile("^[\\d:.]+ [A-Z]+ +(\\[.*?] \\S+ -|\\S+) ");

    static ServerLog fromEndOf(Path file) {
        return new ServerLog(file, file.toFile().length());
    }

    /** The last 16 MB at most. */
    String text() {
        if (!file.toFile().exists()) {
            return "";
        }
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            long end = in.length();
            long start = Math.min(end, Math.max(startOffset, end - MAX_BYTES));
            byte[] bytes = new byte[(int) (end - start)];
            in.seek(start);
            in.readFully(bytes);
            return new String(bytes, UTF_8);
        } catch (IOException e) {
            throw EnsembleException.cannot("read " + file, e);
        }
    }

    /** The last error that says more than that the server exits, with its root cause. Failing that, its last words. */
    static String causeOfDeath(String log) {
        List<String> lines = log.lines().filter(line -> !line.isBlank()).toList();
        for (int i = lines.size() - 1; i >= 0; i--) {
            String line = lines.get(i);
            if (line.contains(" ERROR ") && !line.contains("Exiting JVM")) {
                String cause = rootCause(lines.subList(i + 1, lines.size()));
                return cause.isEmpty() || line.contains(cause) ? message(line) : message(line) + ": " + cause;
            }
        }
        List<String> ending = lines.stream()
                .filter(line ->
                        !line.startsWith("\t") && !line.startsWith("Picked up ") && !line.contains("Exiting JVM"))
                .toList();
        if (ending.isEmpty()) {
            return "its log is empty";
        }
        // The JVM and the check of zoo.cfg print their reason bare, and before any further advice.
        return ending.subList(Math.max(0, ending.size() - LAST_WORDS_LINES), ending.size()).stream()
                .filter(ENTRY.asMatchPredicate().negate())
                .findFirst()
                .orElse(message(ending.get(ending.size() - 1)));
    }

    private static String message(String line) {
        return PREFIX.matcher(line).replaceFirst("");
    }

    private static String rootCause(List<String> following) {
        return following.stream()
                .takeWhile(line -> !ENTRY.matcher(line).matches())
                .filter(EXCEPTION.asMatchPredicate())
                .reduce((outer, inner) -> inner)
                .map(line -> line.replace("Caused by: ", ""))
                .orElse("");
    }
}
