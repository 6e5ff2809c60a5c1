package dev.orca.bench.report;

import dev.orca.bench.result.Spread;
import java.util.Comparator;
import java.util.List;

/** A line for each system, with whiskers where runs differ, and optional bands that mark stretches of the x axis. */
final class LineChart {
    record Point(String system, double x, Spread y) {
        Point(String system, double x, double y) {
            this(system, x, new Spread(y, y, y));
        }
    }

    record Band(double from, double to, boolean shaded, String label) {}

    private static final int MAX_DOTS = 25;

    private LineChart() {}

    static String draw(
            String title, String subtitle, String xLabel, boolean logarithmic, List<Point> points, List<Band> bands) {
        List<String> systems = points.stream().map(Point::system).distinct().toList();
        double min = points.stream().mapToDouble(point -> point.y().min()).min().orElse(0);
        double max = points.stream().mapToDouble(point -> point.y().max()).max().orElse(1);
        Axis x = Axis.linear(points.stream().mapToDouble(Point::x).max().orElse(1));
        Plot plot =
                new Plot(title, subtitle, systems, logarithmic ? Axis.logarithmic(min, max) : Axis.linear(1.1 * max));
        for (Band band : bands) {
            double left = at(x, band.from());
            if (band.shaded()) {
                plot.box(left, Plot.TOP, at(x, band.to()) - left, Plot.BOTTOM - Plot.TOP, "#f0a00030", band.label());
            } else {
                plot.line(left, Plot.TOP, left, Plot.BOTTOM, "#c4cad1");
                plot.text(left + 4, Plot.TOP + 13, "start", 11, Plot.MUTED, band.label());
            }
        }
        for (double tick : x.ticks()) {
            plot.text(at(x, tick), Plot.BOTTOM + 17, "middle", 11, Plot.MUTED, Axis.label(tick));
        }
        plot.text((Plot.LEFT + Plot.RIGHT) / 2, Plot.BOTTOM + 37, "middle", 12, Plot.INK, xLabel);
        for (String system : systems) {
            List<Point> own = points.stream()
                    .filter(point -> point.system().equals(system))
                    .sorted(Comparator.comparingDouble(Point::x))
                    .toList();
            drawLine(plot, x, own);
        }
        return plot.finish();
    }

    private static void drawLine(Plot plot, Axis x, List<Point> points) {
        for (int i = 0; i < points.size(); i++) {
            Point point = points.get(i);
            String colour = Plot.colour(point.system());
            double left = at(x, point.x());
            double top = plot.y(point.y().median());
            if (i > 0) {
                Point previous = points.get(i - 1);
                plot.segment(at(x, previous.x()), plot.y(previous.y().median()), left, top, colour);
            }
            if (points.size() <= MAX_DOTS) {
                plot.line(left, plot.y(point.y().min()), left, plot.y(point.y().max()), colour);
                plot.dot(
                        left,
                        top,
                        colour,
                        point.system() + ": " + Figures.number(point.y().median()));
            }
        }
    }

    private static double at(Axis x, double value) {
        return Plot.LEFT + (Plot.RIGHT - Plot.LEFT) * x.fraction(value);
    }
}
