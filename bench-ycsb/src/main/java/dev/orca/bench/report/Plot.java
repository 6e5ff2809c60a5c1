package dev.orca.bench.report;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** An SVG picture in the making: title, legend and a grid, with the marks that charts draw on it. */
final class Plot {
    static final double LEFT = 64;
    static final double RIGHT = 780;
    static final double TOP = 88;
    static final double BOTTOM = 330;
    static final String INK = "#1f2328";
    static final String MUTED = "#59636e";

    private static final int WIDTH = 800;
    private static final int HEIGHT = 380;
    private static final double LEGEND_CHAR_WIDTH = 7;

    /** Greys for upstream, and hues that people with colour blindness can tell apart for the rest. */
    private static final Map<String, String> COLOURS = Map.ofEntries(
            Map.entry("weak", "#a8b0b9"),
            Map.entry("stock", "#737d88"),
            Map.entry("strong", "#3b434c"),
            Map.entry("zookeeper", "#737d88"),
            Map.entry("zookeeper-relayed", "#a8b0b9"),
            Map.entry("orca", "#d55e00"),
            Map.entry("orca-relayed", "#0072b2"),
            Map.entry("orca stock", "#b5a300"),
            Map.entry("orca cad", "#0072b2"),
            Map.entry("orca cad-async", "#56b4e9"),
            Map.entry("orca saucr", "#009e73"),
            Map.entry("orca linearizable", "#d55e00"),
            Map.entry("etcd", "#cc79a7"));

    private static final String OTHER_COLOUR = "#7a52b3";

    private final StringBuilder svg = new StringBuilder();
    private final Axis y;

    Plot(String title, String subtitle, List<String> systems, Axis y) {
        this.y = y;
        add(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\" height=\"%d\""
                        + " role=\"img\" font-family=\"system-ui, sans-serif\"><title>%s</title>",
                WIDTH, HEIGHT, WIDTH, HEIGHT, Markup.escape(title));
        add("<rect width=\"%d\" height=\"%d\" rx=\"8\" fill=\"#fff\"/>", WIDTH, HEIGHT);
        text(16, 26, "start", 16, INK, title);
        text(16, 45, "start", 12, MUTED, subtitle);
        double x = 16;
        for (String system : systems) {
            box(x, 57, 12, 12, colour(system), system);
            text(x + 17, 67.5, "start", 12, INK, system);
            x += 34 + LEGEND_CHAR_WIDTH * system.length();
        }
        for (double tick : y.ticks()) {
            line(LEFT, y(tick), RIGHT, y(tick), "#e4e7eb");
            text(LEFT - 8, y(tick) + 4, "end", 11, MUTED, Axis.label(tick));
        }
    }

    static String colour(String system) {
        return COLOURS.getOrDefault(system, OTHER_COLOUR);
    }

    /** Where a value lies in the picture. */
    double y(double value) {
        return BOTTOM - (BOTTOM - TOP) * y.fraction(value);
    }

    void box(double x, double top, double width, double height, String fill, String hint) {
        add(
                "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"><title>%s</title></rect>",
                x, top, width, height, fill, Markup.escape(hint));
    }

    void line(double x1, double y1, double x2, double y2, String stroke) {
        add("<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>", x1, y1, x2, y2, stroke);
    }

    void segment(double x1, double y1, double x2, double y2, String stroke) {
        add(
                "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" stroke-width=\"2\" stroke-linecap=\"round\"/>",
                x1, y1, x2, y2, stroke);
    }

    void dot(double x, double top, String fill, String hint) {
        add(
                "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"><title>%s</title></circle>",
                x, top, fill, Markup.escape(hint));
    }

    void text(double x, double baseline, String anchor, int size, String fill, String text) {
        add(
                "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" font-size=\"%d\" fill=\"%s\">%s</text>",
                x, baseline, anchor, size, fill, Markup.escape(text));
    }

    String finish() {
        return svg + "</svg>\n";
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... arguments) {
        svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
