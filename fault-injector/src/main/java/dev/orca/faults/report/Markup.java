package dev.orca.faults.report;

import java.util.Locale;

/** Builds HTML or SVG from fixed templates. Arguments are escaped, so text from a history stays text. */
final class Markup {
    private final StringBuilder text = new StringBuilder();

    /** Appends the template with each {@code {}} replaced by the next argument. */
    Markup add(String template, Object... arguments) {
        int from = 0;
        for (Object argument : arguments) {
            int slot = template.indexOf("{}", from);
            text.append(template, from, slot).append(render(argument));
            from = slot + 2;
        }
        text.append(template, from, template.length());
        return this;
    }

    private static String render(Object argument) {
        if (argument instanceof Markup markup) {
            return markup.toString();
        }
        if (argument instanceof Double number) {
            return Double.toString(Math.round(number * 10) / 10.0);
        }
        return argument.toString()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    static String seconds(long micros) {
        return String.format(Locale.ROOT, "%.3f", micros / 1e6);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
