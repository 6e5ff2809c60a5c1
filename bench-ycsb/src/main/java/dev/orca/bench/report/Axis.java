package dev.orca.bench.report;

import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A scale with round tick values, of which the first and the last are its ends. */
record Axis(List<Double> ticks, boolean logarithmic) {
    private static final int MAX_STEPS = 6;

    /** From zero to at least {@code max}. */
    static Axis linear(double max) {
        double top = max > 0 ? max : 1;
        double magnitude = Math.pow(10, Math.floor(Math.log10(top / MAX_STEPS)));
        double step = 10 * magnitude;
        for (int factor : List.of(5, 2, 1)) {
            if (factor * magnitude * MAX_STEPS >= top) {
                step = factor * magnitude;
            }
        }
        List<Double> ticks = new ArrayList<>();
        for (int i = 0; i <= Math.ceil(top / step); i++) {
            ticks.add(i * step);
        }
        return new Axis(ticks, false);
    }

    /** Over the powers of ten that enclose the values. */
    static Axis logarithmic(double min, double max) {
        int low = (int) Math.floor(Math.log10(Math.max(min, 0.001)));
        int high = Math.max(low + 1, (int) Math.ceil(Math.log10(Math.max(max, 0.001))));
        List<Double> ticks = new ArrayList<>();
        for (int power = low; power <= high; power++) {
            ticks.add(Math.pow(10, power));
        }
        return new Axis(ticks, true);
    }

    static String label(double tick) {
        return NumberFormat.getNumberInstance(Locale.ROOT).format(tick);
    }

    /** 0 at the axis' start, and 1 at its end. */
    double fraction(double value) {
        double low = ticks.get(0);
        double high = ticks.get(ticks.size() - 1);
        return logarithmic ? Math.log(Math.max(value, low) / low) / Math.log(high / low) : value / high;
    }
}
