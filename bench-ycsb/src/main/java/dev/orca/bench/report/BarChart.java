package dev.orca.bench.report;

import dev.orca.bench.result.Spread;
import java.util.List;

/** Groups of bars, one for each system, with whiskers from the lowest run to the highest. */
final class BarChart {
    record Bar(String group, String system, Spread value) {}

    private static final double MAX_BAR_WIDTH = 56;
    private static final double LABEL_CHAR_WIDTH = 6;

    private BarChart() {}

    static String draw(String title, String subtitle, String unit, List<Bar> bars) {
        List<String> groups = bars.stream().map(Bar::group).distinct().toList();
        List<String> systems = bars.stream().map(Bar::system).distinct().toList();
        double max = bars.stream().mapToDouble(bar -> bar.value().max()).max().orElse(1);
        Plot plot = new Plot(title, subtitle, systems, Axis.linear(1.05 * max));
        double groupWidth = (Plot.RIGHT - Plot.LEFT) / groups.size();
        double barWidth = Math.min(MAX_BAR_WIDTH, 0.85 * groupWidth / systems.size());
        for (Bar bar : bars) {
            Spread value = bar.value();
            double middle = Plot.LEFT
                    + groupWidth * (groups.indexOf(bar.group()) + 0.5)
                    + barWidth * (systems.indexOf(bar.system()) - (systems.size() - 1) / 2.0);
            String label = Figures.number(value.median()) + unit;
            double top = plot.y(value.median());
            plot.box(
                    middle - barWidth / 2 + 1,
                    top,
                    barWidth - 2,
                    Plot.BOTTOM - top,
                    Plot.colour(bar.system()),
                    bar.system() + ", " + bar.group() + ": " + label);
            plot.line(middle, plot.y(value.min()), middle, plot.y(value.max()), Plot.INK);
            for (double end : List.of(value.min(), value.max())) {
                plot.line(middle - 3, plot.y(end), middle + 3, plot.y(end), Plot.INK);
            }
            if (barWidth >= LABEL_CHAR_WIDTH * label.length()) {
                plot.text(middle, plot.y(value.max()) - 5, "middle", 11, Plot.INK, label);
            }
        }
        for (int i = 0; i < groups.size(); i++) {
            String[] lines = groups.get(i).split(", ", 2);
            for (int line = 0; line < lines.length; line++) {
                double x = Plot.LEFT + groupWidth * (i + 0.5);
                plot.text(x, Plot.BOTTOM + 18 + 15 * line, "middle", 12, Plot.INK, lines[line]);
            }
        }
        return plot.finish();
    }
}
