package dev.orca.bench.report;

import dev.orca.bench.result.Spread;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;

/** Numbers as text, the same in every locale. */
final class Figures {
    static final String NONE = "-";

    private Figures() {}

    /** With about three significant digits, but all the digits before the point. */
    static String number(double value) {
        double size = Math.abs(value);
        return String.format(Locale.ROOT, size >= 100 || size == 0 ? "%,.0f" : size >= 10 ? "%.1f" : "%.2f", value);
    }

    static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    static String median(Optional<Spread> spread) {
        return spread.map(figure -> number(figure.median())).orElse(NONE);
    }

    static String range(Optional<Spread> spread) {
        return spread.map(figure -> number(figure.min()) + " to " + number(figure.max()))
                .orElse(NONE);
    }

    static String percent(Optional<Spread> share) {
        return share.map(figure -> number(100 * figure.median()) + "%").orElse(NONE);
    }

    static String ratio(OptionalDouble ratio) {
        return ratio.isPresent() ? String.format(Locale.ROOT, "%.2fx", ratio.getAsDouble()) : NONE;
    }
}
