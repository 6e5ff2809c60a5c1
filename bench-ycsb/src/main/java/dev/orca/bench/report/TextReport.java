package dev.orca.bench.report;

import dev.orca.bench.result.Comparison;
import java.util.ArrayList;
import java.util.List;

/** A comparison as aligned columns, for a terminal. */
public final class TextReport {
    private TextReport() {}

    public static String render(Comparison comparison) {
        List<String> lines = new ArrayList<>();
        lines.add(Captions.setup(comparison.setup()));
        lines.add(Captions.environment(comparison));
        Tables.of(comparison).forEach(table -> lines.addAll(lines(table)));
        lines.add("");
        lines.addAll(Captions.notes(comparison));
        return join(lines);
    }

    /** After an empty line. */
    static List<String> lines(Table table) {
        List<String> lines = new ArrayList<>(List.of("", table.title(), line(table, table.header())));
        table.rows().forEach(row -> lines.add(line(table, row)));
        return lines;
    }

    static String join(List<String> lines) {
        StringBuilder text = new StringBuilder();
        // Names come from users' files, and must not steer the terminal.
        lines.forEach(line -> text.append(line.replaceAll("\\p{Cc}", "?")).append(System.lineSeparator()));
        return text.toString();
    }

    private static String line(Table table, List<String> cells) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < cells.size(); column++) {
            int width = table.header().get(column).length();
            for (List<String> row : table.rows()) {
                width = Math.max(width, row.get(column).length());
            }
            String cell = cells.get(column);
            String padding = " ".repeat(width - cell.length());
            line.append("  ").append(column < table.labelColumns() ? cell + padding : padding + cell);
        }
        return line.toString().stripTrailing();
    }
}
